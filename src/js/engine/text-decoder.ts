/**
 * Replaces the global in the generated glue, which makes a decoder on import: jsdom has none.
 * The wasm holds only ASCII.
 */
export class TextDecoder {
  decode(bytes: Iterable<number> = []): string {
    return String.fromCharCode(...bytes);
  }
}
