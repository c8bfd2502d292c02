import { TaskManager, WorkerPool } from 'framelane';
import { expose, transfer } from 'framelane/worker';
import { expectTypeOf } from 'vitest';

export const handlers = expose({
  area: (width: number, height: number) => width * height,
  async load(url: string) {
    expectTypeOf(this.signal).toEqualTypeOf<AbortSignal>();
    return url.length > 0;
  },
  *split(text: string) {
    yield 0;
    return text.split('');
  },
  async *count(limit?: number) {
    yield 'step';
    return limit ?? 0;
  },
  wrap: (buffer: ArrayBuffer) => transfer({ buffer }, [buffer]),
});

const pool = new WorkerPool<typeof handlers>();
const buffer = new ArrayBuffer(1);

expectTypeOf(pool.run('area', [2, 3])).toEqualTypeOf<Promise<number>>();
expectTypeOf(pool.run('load', ['a'])).toEqualTypeOf<Promise<boolean>>();
expectTypeOf(pool.run('split', ['a'])).toEqualTypeOf<Promise<string[]>>();
expectTypeOf(pool.run('count', [])).toEqualTypeOf<Promise<number>>();
expectTypeOf(pool.run('wrap', [buffer])).toEqualTypeOf<Promise<{ buffer: ArrayBuffer }>>();
expectTypeOf(pool.map(['a'], 'split').toArray()).toEqualTypeOf<Promise<string[][]>>();
pool.map([buffer], 'wrap', { each: (item) => ({ transfer: [item], weight: item.byteLength }) });

// @ts-expect-error: no such handler
pool.run('aera', [2, 3]);
// @ts-expect-error: an argument of the wrong type
pool.run('area', [2, '3']);
// @ts-expect-error: too few arguments
pool.run('area', [2]);
// @ts-expect-error: too many arguments
pool.run('load', ['a', 'b']);
// @ts-expect-error: no such handler
pool.map(['a'], 'slipt');
// @ts-expect-error: items of the wrong type
pool.map([1], 'split');

expectTypeOf(new WorkerPool().run('anything', [1, 'a'])).toEqualTypeOf<Promise<unknown>>();
new TaskManager({ workers: pool });

pool.setup('area', [2, 3]) satisfies Promise<void>;
// @ts-expect-error: an argument of the wrong type
pool.setup('area', [2, '3']);
pool.run('split', ['a'], { onYield: (progress: number) => progress });
