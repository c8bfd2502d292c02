import { find, setText } from './dom.ts';

/**
 * Keeps a setting, and the reading at `#<id>-reading`, in step with a range input. It applies the
 * value at once too, because the slider may have been moved before the script arrived.
 */
export function slider(id: string, unit: string, apply: (value: number) => void): HTMLInputElement {
  const input = find(`#${id}`, HTMLInputElement);
  const reading = find(`#${id}-reading`, HTMLElement);
  const read = () => {
    apply(input.valueAsNumber);
    setText(reading, input.value + unit);
  };
  input.addEventListener('input', read);
  read();
  return input;
}
