/** A canvas does not wait for fonts, and a stylesheet never retries one, so the map loads its own. */

import latinExtended from '@fontsource-variable/inter/files/inter-latin-ext-wght-normal.woff2';
import latin from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2';
import vietnamese from '@fontsource-variable/inter/files/inter-vietnamese-wght-normal.woff2';
import { Pool } from 'framelane';
import { download } from '../shared/download.ts';

const FAMILY = 'Inter Variable';
/** The subsets that names use. The last to have a letter draws it. */
const SUBSETS = [vietnamese, latinExtended, latin];

async function loadFace(path: string): Promise<FontFace> {
  const bytes = await download(new URL(path, location.href));
  return new FontFace(FAMILY, bytes, { weight: '100 900' }).load();
}

/** Tries until the font is in, and calls `onFailure` each time that it is not. */
export async function loadLabelFont(onFailure: () => void): Promise<void> {
  const when = () => {
    onFailure();
    return true;
  };
  const faces = await new Pool().run(() => Promise.all(SUBSETS.map(loadFace)), {
    retry: { attempts: Infinity, minDelay: 1000, maxDelay: 8000, jitter: 'equal', when },
  });
  for (const face of faces) document.fonts.add(face);
}
