/**
 * The format in which map data travels: columns of integers, then UTF-8 text.
 * A column is its length followed by the differences between neighbours, which gzip well.
 */

/** Coordinates are stored as whole multiples of this many degrees (about 110 m). */
export const DEGREE_STEP = 0.001;

/** Label zooms are stored as whole multiples of this. */
export const ZOOM_STEP = 0.5;

export type TableName = 'land' | 'borders' | 'places';

export interface Table {
  columns: Int32Array[];
  text: string;
}

export function encodeTable({ columns, text }: Table): Blob {
  const differences = columns.flatMap((column) => [
    Int32Array.of(column.length),
    column.map((value, index) => value - (index > 0 ? column[index - 1] : 0)),
  ]);
  return new Blob([Int32Array.of(columns.length), ...differences, text]);
}

export function decodeTable(bytes: ArrayBuffer): Table {
  const words = new Int32Array(bytes, 0, Math.floor(bytes.byteLength / 4));
  let position = 1;
  const columns = Array.from({ length: words[0] }, () => {
    const length = words[position++];
    const column = words.slice(position, (position += length));
    for (let index = 1; index < length; index++) column[index] += column[index - 1];
    return column;
  });
  return { columns, text: new TextDecoder().decode(bytes.slice(position * 4)) };
}
