import { expect, test } from 'vitest';
import { eachHost, QUEUES } from './workers/in-page.js';

eachHost((inPage) => {
  const inOneBatch = (calls) =>
    inPage(async ({ inOneBatch }, calls) => (await inOneBatch(calls)).settled, calls);

  test.for(QUEUES)('many cheap calls share messages (%s)', async (via) => {
    const { wrong, messages } = await inPage(async ({ open, times }, via) => {
      const rig = open({ via, size: 2 });
      const sums = await Promise.all(times(5000, (index) => rig.run('add', [index, 1])));
      return {
        wrong: sums.filter((sum, index) => sum !== index + 1),
        messages: rig.batches.length,
      };
    }, via);
    expect(wrong).toEqual([]);
    expect(messages).toBeLessThan(1000);
  });

  test('slow calls are sent one at a time', async () => {
    const batches = await inPage(async ({ open, times }) => {
      const rig = open();
      await Promise.all(times(6, (index) => rig.run('spin', [index, 30])));
      return rig.batches;
    });
    expect(batches).toEqual([1, 1, 1, 1, 1, 1]);
  });

  test('when a handler turns expensive, the calls behind it can still be cancelled or passed', async () => {
    const notes = await inPage(async ({ inOneBatch }) => {
      const { rig, tasks } = await inOneBatch([
        ['spin', 'slow', 40],
        ['note', 'cancelled'],
        ['note', 'kept'],
      ]);
      tasks[1].abort();
      rig.call('note', ['urgent'], { priority: 'critical' });
      await rig.queue.idle();
      return rig.notes;
    });
    expect(notes).toEqual(['slow', 'urgent', 'kept']);
  });

  test.for(['hold', 'endless'])('a call that lasts gives up its batch-mates (%s)', async (name) => {
    const seen = await inPage(async ({ inOneBatch, until }, name) => {
      const { rig, tasks } = await inOneBatch([
        ['echo', 'before'],
        [name, 'slow'],
        ['echo', 'after'],
      ]);
      await until(() => rig.notes.length && tasks[0].status === 'done');
      await until(() => tasks[2].status === 'normal');
      const { size, running } = rig.queue.status.find((row) => row.priority === 'worker');
      tasks[1].abort();
      rig.release();
      return { size, running, after: await tasks[2].promise };
    }, name);
    expect(seen).toEqual({ size: 1, running: 1, after: 'after' });
  });

  test('a cancelled call that had not started is not retried, run or discarded', async () => {
    const seen = await inPage(async ({ inOneBatch }) => {
      const discarded = [];
      const calls = [
        ['hold', 'slow'],
        ['note', 'cancelled'],
      ];
      const options = { retry: 2, discard: (value) => discarded.push(value) };
      const { rig, tasks } = await inOneBatch(calls, {}, () => options);
      tasks[1].abort();
      rig.release();
      await tasks[0].promise;
      await rig.run('echo');
      return { notes: rig.notes, discarded };
    });
    expect(seen).toEqual({ notes: ['slow'], discarded: [] });
  });

  test('batch-mates share no argument', async () => {
    const lengths = await inPage(async ({ inOneBatch, times }) => {
      const list = [];
      return (await inOneBatch(times(3, () => ['push', list]))).settled;
    });
    expect(lengths).toEqual([1, 1, 1]);
  });

  test('the arguments of one call keep their ties to each other in a batch', async () => {
    const same = await inPage(async ({ inOneBatch, times }) => {
      const list = [];
      return (await inOneBatch(times(3, () => ['same', list, list]))).settled;
    });
    expect(same).toEqual([true, true, true]);
  });

  test('batch-mates share no result', async () => {
    const results = await inOneBatch([['count'], ['count'], ['count']]);
    expect(results).toEqual([{ count: 1 }, { count: 2 }, { count: 3 }]);
  });

  test('an array keeps its named fields in a batch, as it does alone', async () => {
    const indexes = await inPage(async ({ inOneBatch }) => {
      const { settled } = await inOneBatch([
        ['match', 'ab'],
        ['match', 'aab'],
      ]);
      return (await settled).map((match) => match.index);
    });
    expect(indexes).toEqual([1, 2]);
  });

  test('results in a batch are moved', async () => {
    const results = await inPage(async ({ inOneBatch }) => {
      const { settled } = await inOneBatch([['bytes', 1], ['bytes', 2], ['sizeLeft']]);
      return (await settled).map(String);
    });
    expect(results).toEqual(['1,1', '2,2', '0']);
  });

  test('a listener may dispose of the pool while a batch is being settled', async () => {
    const seen = await inPage(async ({ inOneBatch, times }) => {
      const { rig, tasks, settled } = await inOneBatch(times(3, (index) => ['echo', index]));
      tasks[0].on('done', () => rig.queue.dispose());
      await settled;
      return { statuses: tasks.map((task) => task.status), ...(await probe.uncaught()) };
    });
    expect(seen).toEqual({ statuses: ['done', 'abort', 'abort'], errors: [], rejections: [] });
  });
});
