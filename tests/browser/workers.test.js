import { describe, expect, test } from 'vitest';
import { eachHost, QUEUES } from './workers/in-page.js';

eachHost((inPage) => {
  describe('calls', () => {
    test('plain, async and generator handlers return their results', async () => {
      const results = await inPage(({ open }) => {
        const pool = open().queue;
        const names = ['echo', 'later', 'steps', 'asyncSteps'];
        return Promise.all([pool.run('add', [1, 2]), ...names.map((n) => pool.run(n, [n]))]);
      });
      expect(results).toEqual([3, 'echo', 'later', 'steps', 'asyncSteps']);
    });

    test('workers start on demand, up to size', async () => {
      const counts = await inPage(async ({ open, times, until }) => {
        const rig = open({ size: 2 });
        await probe.sleep(20);
        const counts = [rig.workers.length];
        await rig.run('echo');
        counts.push(rig.workers.length);
        times(5, (index) => rig.call('hold', [index]));
        await until(() => rig.notes.length === 2);
        return [...counts, rig.workers.length];
      });
      expect(counts).toEqual([0, 1, 2]);
    });

    test('a worker that is slow to call expose misses no call', async () => {
      const result = await inPage(({ open }) => open({ script: 'slow-start.js' }).run('echo', [7]));
      expect(result).toBe(7);
    });

    test('expose refuses the page, and a second call', async () => {
      const [onPage, again] = await inPage(({ open, outcomes, exposeOnPage }) =>
        outcomes([exposeOnPage(), open().run('exposeAgain')]),
      );
      expect(onPage).toMatch(/^TypeError: .*import type/);
      expect(again).toMatch(/^TypeError: .*already been called/);
    });
  });

  describe.each(QUEUES)('through a %s', (via) => {
    test('waiting tasks go by priority and rank, as they stand at the last moment', async () => {
      const order = await inPage(async ({ open }, via) => {
        const rig = open({ via });
        rig.call('hold', ['first']);
        await rig.heard('first');
        rig.call('note', ['idle'], { priority: 'idle' });
        rig.call('note', ['far'], { priority: 'normal', rank: 2 });
        rig.call('note', ['near'], { priority: 'normal', rank: 1 });
        rig.call('note', ['cancelled'], { priority: 'critical' }).abort();
        rig.call('note', ['raised'], { priority: 'idle' }).priority = 'critical';
        rig.release();
        await rig.queue.idle();
        return rig.notes;
      }, via);
      expect(order).toEqual(['first', 'raised', 'near', 'far', 'idle']);
    });

    test('equal affinity keys run in one worker, and others use the rest', async () => {
      const ids = await inPage(({ open, times }, via) => {
        const rig = open({ via, size: 2 });
        return Promise.all(times(60, (index) => rig.run('identity', [], { affinity: index % 2 })));
      }, via);
      expect(ids[0]).not.toBe(ids[1]);
      expect(ids).toEqual(ids.map((_, index) => ids[index % 2]));
    });

    test('a task that waits for its own worker holds up no other', async () => {
      const seen = await inPage(async ({ open }, via) => {
        const rig = open({ via, size: 2 });
        rig.call('hold', ['held'], { affinity: 'roads' });
        rig.call('note', ['bound'], { affinity: 'roads' });
        await Promise.all([rig.run('echo'), rig.heard('held')]);
        const before = [...rig.notes];
        rig.release();
        await rig.queue.idle();
        return [before, rig.notes];
      }, via);
      expect(seen).toEqual([['held'], ['held', 'bound']]);
    });

    test('a delayed task lets later ones pass', async () => {
      const { notes, waited } = await inPage(async ({ open }, via) => {
        const rig = open({ via });
        await rig.run('echo');
        const start = performance.now();
        await Promise.all([rig.run('note', ['late'], { delay: 300 }), rig.run('note', ['now'])]);
        return { notes: rig.notes, waited: performance.now() - start };
      }, via);
      expect(notes).toEqual(['now', 'late']);
      expect(waited).toBeGreaterThanOrEqual(298);
    });

    test('retry runs a failing handler again, as often as it allows', async () => {
      const results = await inPage(async ({ open }, via) => {
        const rig = open({ via, retry: { attempts: 3, minDelay: 1 } });
        const task = rig.call('failUntil', [3]);
        return [await task.promise, task.attempt, await rig.run('failUntil', [99])];
      }, via);
      expect(results).toEqual([3, 3, 'Error: try 6']);
    });

    test('buffers are moved both ways', async () => {
      const seen = await inPage(async ({ open }, via) => {
        const rig = open({ via });
        const buffer = new ArrayBuffer(3);
        const bytes = await rig.run('fill', [buffer, 9], { transfer: [buffer] });
        return {
          bytes: [...bytes],
          inPage: buffer.byteLength,
          inWorker: await rig.run('sizeLeft'),
        };
      }, via);
      expect(seen).toEqual({ bytes: [9, 9, 9], inPage: 0, inWorker: 0 });
    });
  });

  describe('transfers', () => {
    test('transfer is refused together with retry', async () => {
      const call = inPage(({ open }) => {
        const buffer = new ArrayBuffer(1);
        open({ retry: 2 }).call('size', [buffer], { transfer: [buffer] });
      });
      await expect(call).rejects.toThrow(/TypeError: transfer cannot be used with retry/);
    });

    test('a mark holds for one result only', async () => {
      const sizes = await inPage(async ({ open }) => {
        const rig = open();
        const results = [await rig.run('moveOnce', [true]), await rig.run('moveOnce', [false])];
        return results.map((result) => result.buffer?.byteLength ?? result);
      });
      expect(sizes).toEqual([4, 4]);
    });

    test('map moves the buffers that each names, and keeps the order', async () => {
      const { sizes, left } = await inPage(async ({ open, times }) => {
        const buffers = times(40, (index) => new ArrayBuffer(index + 1));
        const each = (buffer) => ({ transfer: [buffer] });
        const sizes = await open({ size: 2 }).queue.map(buffers, 'size', { each }).toArray();
        return { sizes, left: buffers.filter((buffer) => buffer.byteLength).length };
      });
      expect(sizes).toEqual(Array.from({ length: 40 }, (_, index) => index + 1));
      expect(left).toBe(0);
    });
  });

  describe('errors', () => {
    const thrown = (kind) =>
      inPage(async ({ open }, kind) => {
        const show = (error, depth = 3) =>
          error?.message && depth
            ? {
                type: error.constructor.name,
                text: String(error),
                stack: error.stack ?? '',
                fields: { ...error },
                cause: show(error.cause, depth - 1),
                errors: error.errors?.map(String),
              }
            : depth && error;
        const error = await open()
          .call('fail', [kind])
          .promise.catch((error) => error);
        return show(error);
      }, kind);

    test('an error keeps its name, message, stack, causes and own fields', async () => {
      const error = await thrown('subclass');
      expect(error).toMatchObject({
        text: 'TileError: bad tile',
        stack: expect.stringContaining('workers/worker.js'),
        cause: { type: 'RangeError', text: 'RangeError: zoom', cause: 31 },
      });
      expect(error.fields).toEqual({ name: 'TileError', tile: { x: 1, y: 2 } });
    });

    test.for([
      ['builtIn', { type: 'TypeError', text: 'TypeError: not a tile' }],
      ['dom', { type: 'DOMException', text: 'NotFoundError: no tile' }],
      [
        'aggregate',
        {
          type: 'AggregateError',
          text: 'AggregateError: both',
          errors: ['TileError: first', 'second'],
        },
      ],
      ['withFunction', { text: 'Error: odd', fields: { code: 7 } }],
      ['circular', { cause: { cause: { text: 'Error: loop' } } }],
      ['plain', { status: 404 }],
    ])('what was thrown arrives (%s)', async ([kind, expected]) => {
      expect(await thrown(kind)).toMatchObject(expected);
    });
  });
});
