import { describe, expect, test } from 'vitest';
import { eachHost, QUEUES } from './workers/in-page.js';

eachHost((inPage) => {
  describe.each(QUEUES)('through a %s', (via) => {
    test.for(['untilAborted', 'endless', 'asyncEndless'])(
      'cancelling stops a running handler, and keeps the worker and its state (%s)',
      async (handler) => {
        const seen = await inPage(
          async ({ open, outcome }, via, handler) => {
            const rig = open({ via, grace: 30_000 });
            await rig.run('count');
            const task = rig.call(handler, ['started']);
            await rig.heard('started');
            task.abort();
            const error = await outcome(task);
            const notesOnRejection = [...rig.notes];
            const { count } = await rig.run('count');
            return {
              error,
              notesOnRejection,
              notes: rig.notes,
              count,
              ...(await probe.uncaught()),
            };
          },
          via,
          handler,
        );
        expect(seen).toEqual({
          error: expect.stringMatching(/^AbortError/),
          notesOnRejection: ['started'],
          notes: ['started', 'stopped'],
          count: 2,
          errors: [],
          rejections: [],
        });
      },
    );

    test('a late result goes to discard', async () => {
      const seen = await inPage(async ({ open }, via) => {
        const rig = open({ via, grace: 30_000 });
        const discarded = [];
        const task = rig.call('hold', ['late'], { discard: (value) => discarded.push(value) });
        await rig.heard('late');
        task.abort();
        rig.release();
        await rig.run('echo');
        return { discarded, status: task.status, workers: rig.workers.length };
      }, via);
      expect(seen).toEqual({ discarded: ['late'], status: 'abort', workers: 1 });
    });

    test.for(['hold', 'spin'])(
      'a handler that will not stop loses its worker after grace (%s)',
      async (handler) => {
        const seen = await inPage(
          async ({ open }, via, handler) => {
            const rig = open({ via, grace: 30 });
            const task = rig.call(handler, ['stuck', 30_000]);
            const stuck = [];
            rig.queue.on('task:stuck', (other) => stuck.push(other === task));
            await rig.heard('stuck');
            task.abort();
            const next = await rig.run('echo', ['next']);
            return [
              next,
              rig.terminated,
              rig.workers.length,
              stuck,
              (await probe.uncaught()).errors,
            ];
          },
          via,
          handler,
        );
        expect(seen).toEqual(['next', 1, 2, [true], []]);
      },
    );

    test('a timeout rejects the task and aborts the handler', async () => {
      const seen = await inPage(async ({ open }, via) => {
        const rig = open({ via, grace: 30_000 });
        const error = await rig.run('untilAborted', ['started'], { timeout: 30, name: 'tile' });
        await rig.run('echo');
        return [error, rig.notes, rig.workers.length];
      }, via);
      expect(seen).toEqual([
        'TimeoutError: task "tile" timed out after 30 ms',
        ['started', 'stopped'],
        1,
      ]);
    });
  });

  test('a task that times out is retried once its handler has stopped', async () => {
    const seen = await inPage(async ({ open }) => {
      const rig = open({ grace: 30_000, timeout: 30, retry: { attempts: 2, minDelay: 1 } });
      const error = await rig.run('endless', ['started']);
      await rig.run('echo', [], { timeout: 30_000 });
      return [error, rig.notes];
    });
    expect(seen).toEqual([
      expect.stringMatching(/^TimeoutError/),
      ['started', 'stopped', 'started', 'stopped'],
    ]);
  });

  test('a signal and a parent each cancel a running call, with their reason', async () => {
    const reasons = await inPage(async ({ open }) => {
      const rig = open({ size: 2 });
      const controller = new AbortController();
      const parent = new framelane.Pool().enroll(
        new framelane.Task('normal', () => new Promise(() => {})),
      );
      const calls = [
        rig.run('endless', ['a'], { signal: controller.signal }),
        rig.run('endless', ['b'], { parent }),
      ];
      await Promise.all([rig.heard('a'), rig.heard('b')]);
      controller.abort('panned');
      parent.abort('zoomed');
      return Promise.all(calls);
    });
    expect(reasons).toEqual(['panned', 'zoomed']);
  });

  test('a waiting task that is cancelled keeps its buffer', async () => {
    const size = await inPage(async ({ open }) => {
      const rig = open();
      const buffer = new ArrayBuffer(8);
      rig.call('size', [buffer], { transfer: [buffer] }).abort();
      await rig.run('echo');
      return buffer.byteLength;
    });
    expect(size).toBe(8);
  });
});
