import type { Source } from '../record/source.js';

export const COLORS = {
  _panel: '#0e131d',
  _raised: '#171e2c',
  _line: '#222b3c',
  _faint: '#3d4a63',
  _muted: '#95a1b7',
  _text: '#edf1f8',
  _good: '#5ee0b5',
  _warning: '#ffbf66',
  _bad: '#ff6b7a',
};

/** None is red, which is kept for failures. */
export const QUEUE_COLORS = ['#5ee0b5', '#62b6ff', '#c3a6ff', '#ffbf66', '#c6e76b', '#6fe3f2'];

export const colorIndex = (source: Source): number => source._index % QUEUE_COLORS.length;
export const colorOf = (source: Source): string => QUEUE_COLORS[colorIndex(source)] as string;
