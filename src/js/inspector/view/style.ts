import { COLORS, QUEUE_COLORS } from './colors.js';

/** The height of a row that has a chart behind it. */
export const ROW = 18;

const queueColors = QUEUE_COLORS.map(
  (color, index) => `[data-color='${index}']::before { background: ${color} }`,
);

export const STYLE = `
:host { all: initial; display: block; height: 100%; direction: ltr }
:host([hidden]), [hidden] { display: none !important }
:host([collapsed]) { height: auto }
:host([floating]) {
  position: fixed; z-index: 2147483647; top: 8px; right: 8px;
  width: min(380px, 100vw - 16px); height: auto;
}
:host([floating][collapsed]) { width: 116px }
* { box-sizing: border-box; margin: 0; padding: 0; min-width: 0 }
:focus-visible { outline: 2px solid ${COLORS._good}; outline-offset: -2px }

.panel {
  --target: 26px;
  container-type: inline-size; contain: content;
  display: flex; flex-direction: column; height: 100%;
  background: ${COLORS._panel}; color: ${COLORS._text}; color-scheme: dark;
  font: 12px/${ROW}px var(--framelane-font, system-ui, sans-serif);
  font-variant-numeric: tabular-nums;
}
:host([floating]) .panel {
  max-height: calc(100dvh - 16px);
  border: 1px solid ${COLORS._faint}; border-radius: 12px; box-shadow: 0 8px 32px #0006;
}

button {
  min-width: var(--target); min-height: var(--target); padding: 0 10px; flex: none;
  border: 1px solid ${COLORS._line}; border-radius: 7px; background: ${COLORS._raised};
  color: inherit; font: inherit; cursor: pointer; touch-action: manipulation;
}
button:hover { border-color: ${COLORS._muted} }
[aria-pressed='true'], :host([paused]) .bar > :last-child {
  border-color: ${COLORS._warning}; color: ${COLORS._warning};
}
.bar { display: flex; gap: 6px; padding: 5px 8px 5px 4px }
.bar > :last-child { width: 68px; padding: 0 }
:host([collapsed]) .bar { padding-right: 4px }
:host([collapsed]) .bar > button { display: none }
h2, h3 { font: inherit; font-weight: 600 }
h2 { flex: 1; font-size: 13px }
h2 button { display: flex; align-items: center; gap: 9px; width: 100%; border: 0; background: none }
h2 button::before {
  content: ''; width: 5px; height: 5px; rotate: 45deg; translate: 0 -1px;
  border: solid ${COLORS._muted}; border-width: 0 2px 2px 0;
}
[aria-expanded='false']::before { rotate: -45deg; translate: none }

.scroller { overflow: hidden auto; scrollbar-width: thin; scrollbar-color: ${COLORS._faint} transparent }
.body { flex: 1 1 auto; min-height: 0 }
section { padding: 7px 14px 9px; border-top: 1px solid ${COLORS._line} }
.heading { display: flex; align-items: center; justify-content: space-between; gap: 10px }
.heading { margin-bottom: 3px }
h3 { flex: none }
ul { list-style: none }
li { display: flex; column-gap: 8px }
.name, .status, .reading, .used { overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
.name { flex: 1 }
.reading, .used, .totals, .tasks, .priorities, .limit, .status, .legend, .empty { color: ${COLORS._muted} }
.reading, .used, .totals, .tasks, .priorities, .reasons, .status, .legend, .limit, .back-off { font-size: 11px }
.reasons, .back-off, [data-tone='warning'] { color: ${COLORS._warning} }
[data-tone='active'] { color: ${COLORS._text} }
[data-tone='bad'] { color: ${COLORS._bad} }
[data-color]::before, .used:not(:empty)::before {
  content: ''; display: inline-block; width: 7px; height: 7px; margin-right: 6px; border-radius: 2px;
}
${queueColors.join('\n')}

canvas { display: block; contain: strict }
.frames canvas { width: 100%; height: 44px; margin-bottom: 3px }
.used::before { background: ${COLORS._good} }

.queues li, .hosts li { flex-wrap: wrap; align-content: start; min-height: 34px }
.queues li::after, .hosts li::after { content: ''; order: 1; width: 100% }
.queues .name { flex: 1 1 48px }
.priorities, .reasons, .limit, .back-off { order: 2; line-height: 15px; overflow-wrap: anywhere }
.priorities, .limit { padding-left: 13px }
.reasons, .back-off { margin-left: auto; text-align: right }

.plotted, .waterfall { position: relative }
.plotted canvas { position: absolute; left: 34px; width: calc(100% - 102px); height: 100% }
.plotted li, .longest-steps li, .rows > * > * { contain: strict; height: ${ROW}px }
.plotted .name { flex: 0 0 26px; text-overflow: clip }
.plot { flex: 1 }
.status { flex: 0 0 60px; text-align: right }

.jobs { display: flex; flex-direction: column }
.jobs .heading { margin-bottom: 0 }
.waterfall { flex: 1 0 ${11 * ROW}px; min-height: ${4 * ROW}px; margin-right: -10px }
.waterfall canvas { position: absolute; width: 100%; height: 100% }
.rows { position: absolute; inset: ${ROW}px 0 0; contain: strict; overflow-anchor: none }
.rows:focus-visible { outline-offset: 2px }
.empty { position: absolute; inset: 0; display: grid; place-items: center }
.legend { display: flex; flex-wrap: wrap; gap: 0 10px; margin-top: 5px }
.legend span { display: flex; align-items: center; gap: 5px }
.legend span::before { content: ''; width: 12px; height: 2px; background: ${COLORS._muted} }
.legend .running::before { height: 8px; background: linear-gradient(90deg, ${QUEUE_COLORS[1]} 50%, ${QUEUE_COLORS[2]} 0) }
.legend .retry::before { width: 15px; background: repeating-linear-gradient(90deg, ${COLORS._bad} 0 3px, #0000 0 6px) }
.legend .failed::before { width: 8px; height: 4px; border: 2px solid ${COLORS._bad}; background: none }
.legend .cancelled::before { width: 2px; height: 12px; background: ${COLORS._text} }

@container (width < 480px) { .readings { overflow: visible } }
@container (width >= 480px) {
  .body { display: grid; grid-template: minmax(0, 1fr) / minmax(220px, 2fr) 3fr }
  .jobs { border-left: 1px solid ${COLORS._line} }
  .waterfall { flex-shrink: 1 }
}
@container (width >= 740px) {
  .body { grid-template-columns: 300px 1fr }
  .several .body { grid-template-columns: clamp(440px, 54%, 620px) 1fr }
  .several .readings { display: grid; grid-template-columns: 1fr 1fr }
  .several .column + .column { border-left: 1px solid ${COLORS._line} }
}
@media (pointer: coarse), (width < 520px) { .panel { --target: 44px } }
@media (width < 520px) { :host([floating]) .panel { max-height: 60dvh } }
`;
