/** What happens to a page that stays open for days. Each begins with a round under way. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '../browsers/launch.ts';

interface Condition {
  /** The part of all tasks that is run in it. Slow conditions get less. */
  share: number;
  impose: (page: Page, finishRound: () => Promise<void>) => Promise<void>;
}

export const CONDITIONS: Record<string, Condition> = {
  visible: { share: 0.4, impose: (_, finishRound) => finishRound() },

  hidden: {
    share: 0.2,
    async impose(page, finishRound) {
      await page.hide();
      await finishRound();
      await page.show();
    },
  },

  frozen: {
    share: 0.36,
    async impose(page, finishRound) {
      const before = await page.evaluate(() => window.soak.freezes);
      await page.hide();
      await page.cdp('Page.setWebLifecycleState', { state: 'frozen' });
      await sleep(1000);
      await page.cdp('Page.setWebLifecycleState', { state: 'active' });
      await page.show();
      if ((await page.evaluate(() => window.soak.freezes)) === before) {
        throw new Error('the browser did not freeze the page');
      }
      await finishRound();
    },
  },

  throttled: {
    share: 0.04,
    async impose(page, finishRound) {
      await page.cdp('Emulation.setCPUThrottlingRate', { rate: 6 });
      await finishRound();
      await page.cdp('Emulation.setCPUThrottlingRate', { rate: 1 });
    },
  },
};
