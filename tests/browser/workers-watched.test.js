/** What can be seen of workers from outside. */

import { expect, test } from 'vitest';
import { eachHost, QUEUES } from './workers/in-page.js';

eachHost((inPage) => {
  test.for(QUEUES)(
    'a %s says which call runs, and that the others wait for a worker',
    async (via) => {
      const reports = await inPage(async ({ open }, via) => {
        const rig = open({ via });
        for (const name of ['first', 'second']) rig.call('hold', [name], { name });
        await rig.heard('first');
        return rig.queue.inspect().map(({ task, ...report }) => ({ name: task.name, ...report }));
      }, via);
      expect(reports).toMatchObject([
        { name: 'first', state: 'running', worker: 0 },
        { name: 'second', state: 'waiting', waitingFor: 'worker' },
      ]);
    },
  );

  test('a call that is sent ahead starts once, when its worker says so', async () => {
    const events = await inPage(async ({ open, outcomes, times }) => {
      const [rig, events] = [open(), []];
      await outcomes(times(20, () => rig.call('spin', [0, 1])));
      rig.queue.on('task:start', (task, worker) => events.push(`${task.name} starts in ${worker}`));
      rig.queue.on('worker-task:process', (task) => events.push(`${task.name} ends`));
      await outcomes(['a', 'b', 'c'].map((name) => rig.call('spin', [0, 1], { name })));
      return events;
    });
    expect(events).toEqual(
      ['a', 'b', 'c'].flatMap((name) => [`${name} starts in 0`, `${name} ends`]),
    );
  });

  test("a worker's track shows how long a call took there, however busy the page is", async () => {
    const spans = await inPage(async ({ open, until }) => {
      const [rig, spans] = [open({ name: 'decoders', trace: true }), []];
      await rig.run('spin', [0, 1]);
      const observer = new PerformanceObserver((list) => {
        for (const { name, duration, detail } of list.getEntries())
          if (name === 'framelane: tile') spans.push([detail.devtools.track, duration]);
      });
      observer.observe({ type: 'measure' });
      rig.call('spin', [0, 10], { name: 'tile' });
      await rig.nextBatch();
      probe.spin(500);
      await until(() => spans.length === 2);
      observer.disconnect();
      return Object.fromEntries(spans);
    });
    expect(Object.keys(spans).sort()).toEqual(['decoders', 'decoders: worker 0']);
    expect(spans['decoders: worker 0']).toSatisfy((duration) => duration >= 8 && duration < 400);
  });
});
