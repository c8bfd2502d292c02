import { describe, expect, test } from 'vitest';
import { eachHost, QUEUES } from './workers/in-page.js';

const like = (pattern) => expect.stringMatching(pattern);

/** Each is a call that fails, and what its error must say. */
const BAD_CALLS = [
  ['uncloneable', /^DataCloneError: the result could not be cloned/],
  ['unspeakable', /^DataCloneError: the result/],
  ['detached', /^DataCloneError: the result could not be cloned or transferred/],
  ['close', /the worker called (close\(\)|process.exit\(3\))/],
  ['crash', /uncaught error in the worker: .*stray/],
  ['reject', /uncaught error in the worker: .*stray/],
  ['trap', /^RuntimeError/],
];

eachHost((inPage) => {
  describe.each(QUEUES)('through a %s', (via) => {
    test.for([
      ['a missing script', 'absent.js', /failed to start.*(missing|Cannot find)/],
      ['a missing import', 'missing-import.js', /failed to start.*(imports|Cannot find)/],
      ['a syntax error', null, /failed to start.*(syntax error|SyntaxError)/],
      ['a throw while loading', 'throws.js', /failed to start.*no decoder/],
      ['a throw just after expose', 'throws-after-expose.js', /uncaught error.*no decoder/],
    ])('%s fails the waiting tasks after three rounds', async ([, script, message]) => {
      const seen = await inPage(
        async ({ open, scriptOf, times }, via, script) => {
          const rig = open({ via, size: 2, script: script ?? scriptOf('export const = ;') });
          const failures = await Promise.all(times(3, () => rig.run('echo')));
          return { failures, started: rig.workers.length, ...(await probe.uncaught()) };
        },
        via,
        script,
      );
      expect(seen).toEqual({
        failures: Array(3).fill(like(message)),
        started: expect.toBeOneOf([4, 5, 6]),
        errors: [],
        rejections: [],
      });
    });

    test('a worker that never calls expose is terminated after startTimeout', async () => {
      const seen = await inPage(async ({ open }, via) => {
        const rig = open({ via, script: 'silent.js', startTimeout: 50 });
        return [await rig.run('echo'), rig.terminated];
      }, via);
      expect(seen).toEqual([like(/did not call expose\(\) within 50 ms/), 3]);
    });

    test('an unknown handler is named, beside those that there are', async () => {
      const results = await inPage(({ open }, via) => {
        const rig = open({ via });
        return Promise.all([rig.run('ehco'), rig.run('toString'), rig.run('echo', ['next'])]);
      }, via);
      expect(results).toEqual([
        like(/^RangeError: unknown handler "ehco".*echo/),
        like(/unknown handler "toString"/),
        'next',
      ]);
    });

    test.for(BAD_CALLS)('a bad call fails alone (%s)', async ([name, message]) => {
      const seen = await inPage(
        async ({ open }, via, name) => {
          const rig = open({ via });
          const results = await Promise.all([rig.run(name), rig.run('echo', ['next'])]);
          return { results, ...(await probe.uncaught()) };
        },
        via,
        name,
      );
      expect(seen).toEqual({ results: [like(message), 'next'], errors: [], rejections: [] });
    });

    test.for(BAD_CALLS)(
      'a bad call in the middle of a batch fails alone, and nothing runs twice (%s)',
      async ([name, message]) => {
        const { results, notes } = await inPage(
          async ({ inOneBatch }, via, name) => {
            const calls = [['note', 'before'], [name], ['note', 'after']];
            const { rig, settled } = await inOneBatch(calls, { via });
            return { results: await settled, notes: rig.notes };
          },
          via,
          name,
        );
        expect(results).toEqual(['before', like(message), 'after']);
        expect(notes).toEqual([...new Set(notes)]);
      },
    );

    test('an argument that cannot be sent fails its own call, alone or among others', async () => {
      const rounds = await inPage(async ({ open, times }, via) => {
        const rig = open({ via });
        const detached = new ArrayBuffer(8);
        structuredClone(detached, { transfer: [detached] });
        const round = () =>
          Promise.all([
            ...[1, () => {}, 2, detached, 3].map((value) => rig.run('echo', [value])),
            rig.run('echo', [detached], { transfer: [detached] }),
          ]);
        const alone = await round();
        await Promise.all(times(200, () => rig.run('echo')));
        return [alone, await round()];
      }, via);
      const refused = like(/^DataCloneError: the arguments of "echo" .*detached/);
      expect(rounds).toEqual(Array(2).fill([1, refused, 2, refused, 3, refused]));
    });
  });

  test('a pool whose workers cannot start stops trying after three rounds', async () => {
    const { failures, started } = await inPage(async ({ open }) => {
      const rig = open({ script: 'absent.js' });
      const failures = [];
      while (failures.length < 6) failures.push(await rig.run('echo'));
      return { failures, started: rig.workers.length };
    });
    expect(failures).toEqual(Array(6).fill(like(/failed to start/)));
    expect(started).toBe(3);
  });

  test('terminateAll has it try again', async () => {
    const results = await inPage(async ({ open }) => {
      const rig = open({ script: 'absent.js' });
      await rig.run('echo');
      rig.script = 'worker.js';
      const before = await rig.run('echo', ['early']);
      rig.queue.terminateAll();
      return [before, await rig.run('echo', ['again'])];
    });
    expect(results).toEqual([like(/failed to start/), 'again']);
  });

  test('a script that fails to load once loses no task', async () => {
    const results = await inPage(async ({ open, times, until }) => {
      const rig = open({ script: 'absent.js' });
      const calls = times(100, (index) => rig.run('echo', [index]));
      await until(() => rig.workers.length);
      rig.script = 'worker.js';
      return Promise.all(calls);
    });
    expect(results).toEqual([...Array(100).keys()]);
  });

  test('when loads have failed and a grace ends the last worker, only its task is lost', async () => {
    const seen = await inPage(async ({ open, outcome, times, until }) => {
      const rig = open({ size: 2, grace: 10 });
      rig.queue.on('task:stuck', () => {});
      const overstaying = rig.call('hold', ['busy']);
      await rig.heard('busy');
      rig.script = 'absent.js';
      const calls = times(500, () => rig.run('echo', ['done']));
      await until(() => rig.terminated === 3);
      rig.script = 'worker.js';
      overstaying.abort('cancelled');
      return [...new Set(await Promise.all([outcome(overstaying), ...calls]))];
    });
    expect(seen).toEqual(['cancelled', 'done']);
  });

  test('a worker whose wasm has trapped is replaced', async () => {
    const [before, , after] = await inPage(({ open }) => {
      const rig = open();
      return Promise.all(['identity', 'trap', 'identity'].map((name) => rig.run(name)));
    });
    expect([typeof before, typeof after, before === after]).toEqual(['number', 'number', false]);
  });

  test('an answer that came in time counts, though the page was too busy to read it', async () => {
    const seen = await inPage(async ({ open, until }) => {
      const rig = open();
      await rig.run('echo');
      const call = rig.run('spin', ['in time', 20], { timeout: 400 });
      await until(() => rig.notes.length);
      probe.spin(600);
      return [await call, rig.terminated];
    });
    expect(seen).toEqual(['in time', 0]);
  });

  test('so does a worker that was ready in time', async () => {
    const seen = await inPage(async ({ open, scriptOf, until, workerEntry }) => {
      const source = `import { expose } from '${workerEntry}';
        import { post } from '${new URL('../tests/browser/workers/scope.js', workerEntry)}';
        post({ note: 'loaded' });
        setTimeout(() => expose({ echo: (value) => value }), 50);`;
      const rig = open({ script: scriptOf(source), startTimeout: 1500 });
      const call = rig.run('echo', ['in time']);
      await until(() => rig.notes.length);
      probe.spin(1600);
      return [await call, rig.terminated];
    });
    expect(seen).toEqual(['in time', 0]);
  });

  test('tasks bound to a worker that cannot start all fail', async () => {
    const failures = await inPage(({ open, times }) => {
      const rig = open({ script: 'absent.js', size: 2 });
      return Promise.all(times(6, (affinity) => rig.run('echo', [], { affinity })));
    });
    expect(failures).toEqual(Array(6).fill(like(/failed to start/)));
  });

  test('when one worker cannot start, another takes its tasks', async () => {
    const results = await inPage(async ({ open, times, until }) => {
      const rig = open({ size: 2 });
      rig.call('hold', ['busy']);
      await rig.heard('busy');
      rig.script = 'absent.js';
      const calls = times(3, (index) => rig.run('echo', [index]));
      await until(() => rig.terminated);
      rig.release();
      return Promise.all(calls);
    });
    expect(results).toEqual([0, 1, 2]);
  });

  test('a create that throws, or returns no worker, fails the task', async () => {
    const failures = await inPage(({ open }) =>
      Promise.all(
        [() => probe.fail('refused'), () => {}, () => new MessageChannel().port1].map((create) =>
          open({ create }).run('echo'),
        ),
      ),
    );
    expect(failures).toEqual([
      like(/failed to start.*refused/),
      like(/create returns.*Worker/),
      like(/create returns.*Worker/),
    ]);
  });

  test('a create that disposes of its pool leaves no worker', async () => {
    const terminated = await inPage(async ({ open, startWorker }) => {
      let terminated = false;
      const create = () => {
        const worker = startWorker('worker.js');
        const terminate = worker.terminate.bind(worker);
        rig.queue.dispose();
        return Object.assign(worker, { terminate: () => (terminate(), (terminated = true)) });
      };
      const rig = open({ create });
      await rig.run('echo');
      return terminated;
    });
    expect(terminated).toBe(true);
  });

  test('a worker that the application terminates fails its call, and is replaced', async () => {
    const results = await inPage(async ({ open }) => {
      const rig = open();
      const calls = [rig.run('hold', ['busy']), rig.run('echo', ['next'], { affinity: 1 })];
      await rig.heard('busy');
      rig.workers[0].terminate();
      return Promise.all(calls);
    });
    expect(results).toEqual([like(/the worker ended/), 'next']);
  });

  test("an uncaught error that hits no task reaches the window's 'error'", async () => {
    const seen = await inPage(async ({ open, until }) => {
      const rig = open();
      await rig.run('crashLater');
      await until(() => rig.terminated);
      return [await rig.run('echo', ['next']), (await probe.uncaught()).errors];
    });
    expect(seen).toEqual(['next', ['TileError: stray']]);
  });

  test('retry takes a task that lost its worker to a new one', async () => {
    const seen = await inPage(async ({ open }) => {
      const rig = open();
      await rig.run('close', [], { retry: { attempts: 5, minDelay: 1, maxDelay: 1 } });
      return [rig.notes.length, rig.workers.length];
    });
    expect(seen).toEqual([5, 5]);
  });

  test.for([1, 2, 3])(
    'in a random mix of work, faults and cancellations, each sound call runs once (seed %i)',
    async (seed) => {
      const seen = await inPage(async ({ open, outcome }, seed) => {
        const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
        const rig = open({ size: 3, grace: 30_000 });
        const rare = [
          ['close'],
          ['crash'],
          ['uncloneable'],
          ['echo', Symbol()],
          ['later'],
          ['steps'],
        ];
        const wrong = [];
        const tasks = [];
        for (let id = 0; id < 2000; id++) {
          const call = below(40)
            ? ['spin', id, below(100) ? 0 : [3, 3, 90][below(3)]]
            : rare[below(rare.length)];
          const task = rig.call('as', call, below(5) ? { rank: below(3) } : { affinity: below(7) });
          outcome(task).then((result) => {
            if (call[0] === 'spin' && result !== id && task.status !== 'abort') wrong.push(result);
          });
          tasks.push(task);
          if (!below(100)) await probe.sleep(below(10));
          if (!below(10)) tasks[Math.max(0, id - below(100))].abort();
        }
        await rig.queue.idle();
        const uncaught = await probe.uncaught();
        const ran = rig.notes.filter(Number.isInteger);
        return {
          wrong,
          repeats: ran.length - new Set(ran).size,
          unsettled: tasks.filter((task) => ['normal', 'running'].includes(task.status)).length,
          // A crash that outlives its cancelled task is rightly reported.
          errors: uncaught.errors.filter((error) => error !== 'TileError: stray'),
        };
      }, seed);
      expect(seen).toEqual({ wrong: [], repeats: 0, unsettled: 0, errors: [] });
    },
  );
});
