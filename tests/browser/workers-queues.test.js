import { describe, expect, test } from 'vitest';
import { eachHost, QUEUES } from './workers/in-page.js';

eachHost((inPage) => {
  describe.each(QUEUES)('a %s', (via) => {
    test('counts waiting and running worker tasks in status', async () => {
      const rows = await inPage(async ({ open }, via) => {
        const rig = open({ via });
        const row = () => rig.queue.status.find(({ priority }) => priority === 'worker');
        for (const name of ['hold', 'echo', 'echo']) rig.call(name, ['busy']);
        const rows = [row()];
        await rig.heard('busy');
        rows.push(row());
        rig.release();
        await rig.queue.idle();
        return [...rows, row()].map(({ size, running }) => `${size} wait, ${running} run`);
      }, via);
      expect(rows).toEqual(['3 wait, 0 run', '2 wait, 1 run', '0 wait, 0 run']);
    });

    test('tells its listeners of each worker task', async () => {
      const { log, errors } = await inPage(async ({ open }, via) => {
        const rig = open({ via });
        const log = [];
        for (const event of ['enroll', 'cancel', 'process', 'error']) {
          rig.queue.on(`task:${event}`, (...args) => log.push(`${event} ${args.at(-1).name}`));
        }
        rig.queue.on('worker-task:process', (task) => log.push(`worker-process ${task.name}`));
        rig.queue.on('idle', () => log.push('idle'));
        rig.call('echo', [], { name: 'a' });
        rig.call('fail', ['builtIn'], { name: 'b' });
        rig.queue.cancel(rig.call('echo', [], { name: 'c' }));
        await rig.queue.idle();
        return { log, ...(await probe.uncaught()) };
      }, via);
      expect(log.join(', ')).toBe(
        'enroll a, enroll b, enroll c, cancel c, worker-process a, error b, worker-process b, idle',
      );
      expect(errors).toEqual([]);
    });

    test('reports a failure that nobody observes', async () => {
      const errors = await inPage(async ({ open }, via) => {
        const rig = open({ via });
        rig.call('fail', ['builtIn']);
        await rig.queue.idle();
        return (await probe.uncaught()).errors;
      }, via);
      expect(errors).toEqual(['TypeError: not a tile']);
    });

    test("cancels running and waiting tasks on terminate('worker'), and stays usable", async () => {
      const seen = await inPage(async ({ open }, via) => {
        const rig = open({ via, grace: 30_000 });
        const tasks = [rig.call('endless', ['running']), rig.call('note', ['waiting'])];
        await rig.heard('running');
        rig.queue.terminate('worker');
        const statuses = tasks.map((task) => task.status);
        await rig.run('note', ['next']);
        return [statuses, rig.notes];
      }, via);
      expect(seen).toEqual([
        ['abort', 'abort'],
        ['running', 'stopped', 'next'],
      ]);
    });

    test('lets a running call end while paused, and starts no other', async () => {
      const seen = await inPage(async ({ open }, via) => {
        const rig = open({ via });
        const running = rig.run('hold', ['running']);
        rig.call('note', ['before']);
        await rig.heard('running');
        rig.queue.pause();
        rig.call('note', ['during']);
        rig.release();
        await running;
        await probe.sleep(50);
        const paused = [...rig.notes];
        rig.queue.resume();
        await rig.queue.idle();
        return [paused, rig.notes];
      }, via);
      expect(seen).toEqual([['running'], ['running', 'before', 'during']]);
    });

    test('cancels its tasks and ends its workers on dispose', async () => {
      const seen = await inPage(async ({ open, times, until }, via) => {
        const rig = open({ via, size: 2 });
        const tasks = times(3, (index) => rig.call('hold', [index]));
        await until(() => rig.notes.length === 2);
        rig.queue.dispose();
        await rig.queue.idle();
        const statuses = tasks.map((task) => task.status);
        return { statuses, terminated: rig.terminated, ...(await probe.uncaught()) };
      }, via);
      const statuses = ['abort', 'abort', 'abort'];
      expect(seen).toEqual({ statuses, terminated: 2, errors: [], rejections: [] });
    });
  });

  test('a listener may dispose of a pool whose other worker is overdue to start', async () => {
    const statuses = await inPage(async ({ open, outcomes, startWorker }) => {
      const starts = [() => startWorker('silent.js')];
      const create = () => starts.shift()?.() ?? probe.fail('refused');
      const rig = open({ size: 2, startTimeout: 900, create });
      const tasks = [0, 1].map((affinity) => rig.call('echo', [], { affinity }));
      tasks[1].on('error', () => {
        probe.spin(910);
        rig.queue.dispose();
      });
      await outcomes(tasks);
      return tasks.map((task) => task.status);
    });
    expect(statuses).toEqual(['abort', 'error']);
  });

  test('a manager terminates a worker task by the priority that it was given', async () => {
    const statuses = await inPage(async ({ open, outcomes }) => {
      const rig = open({ via: 'TaskManager' });
      const tasks = ['idle', 'normal'].map((priority) => rig.call('echo', [], { priority }));
      rig.queue.terminate('idle');
      await outcomes(tasks);
      return tasks.map((task) => task.status);
    });
    expect(statuses).toEqual(['abort', 'done']);
  });

  test("a manager's worker tasks do not wait for frames", async () => {
    const result = await inPage(({ open }) => {
      const manager = new framelane.TaskManager({ frames: 'manual', workers: open().queue });
      return manager.enroll(new framelane.WorkerTask('add', 1, 2)).promise;
    });
    expect(result).toBe(3);
  });

  test.for(['pause', 'terminateAll', 'dispose'])(
    'when two managers share a pool, %s on one leaves the other alone',
    async (method) => {
      const seen = await inPage(async ({ open }, method) => {
        const rig = open();
        const [one, other] = [0, 1].map(() => new framelane.TaskManager({ workers: rig.queue }));
        one.enroll(new framelane.WorkerTask('note', 'one'));
        other.enroll(new framelane.WorkerTask('note', 'other'));
        const sizes = [one, other, rig.queue].map(
          (queue) => queue.status.find(({ priority }) => priority === 'worker').size,
        );
        one[method]();
        await other.idle();
        return { sizes, notes: rig.notes, terminated: rig.terminated };
      }, method);
      expect(seen).toEqual({ sizes: [1, 1, 2], notes: ['other'], terminated: 0 });
    },
  );
});
