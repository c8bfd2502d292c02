/** Results as Markdown, ready for docs/performance.md. */

export type Target = {
  /** Says what `value` is. */
  label: string;
  /** NaN when a contender that it needs was left out. */
  value: number;
  unit: string;
} & ({ atLeast: number } | { atMost: number });

export interface Section {
  title: string;
  /** What was measured, how, and in what unit. */
  caption: string;
  header: string[];
  rows: string[][];
  targets: Target[];
}

export function format(value: number): string {
  const digits =
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString('en-US', digits);
}

function table(header: string[], rows: string[][]): string {
  const rule = header.map((_, column) => (column === 0 ? '---' : '---:'));
  return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function judge(target: Target): string[] {
  const [relation, bound, met] =
    'atLeast' in target
      ? ['≥', target.atLeast, target.value >= target.atLeast]
      : ['≤', target.atMost, target.value <= target.atMost];
  return [
    target.label,
    // Finer than the tables, or a near miss would read the same as its bound.
    target.value.toLocaleString('en-US', { maximumSignificantDigits: 4 }) + target.unit,
    `${relation} ${format(bound)}${target.unit}`,
    met ? 'met' : '**MISSED**',
  ];
}

export function render({ title, caption, header, rows, targets }: Section): string {
  const verdicts = targets.filter(({ value }) => !Number.isNaN(value)).map(judge);
  const blocks = [`### ${title}`, caption, table(header, rows)];
  if (verdicts.length > 0) blocks.push(table(['target', 'measured', 'bound', 'result'], verdicts));
  return blocks.join('\n\n');
}
