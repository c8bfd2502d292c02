import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Plugin } from 'vite';
import { bordersTable, landTable } from './outlines.ts';
import { placesTable } from './places.ts';
import { encodeTable, type Table, type TableName } from './table.ts';

const TABLES: Record<TableName, () => Table> = {
  land: landTable,
  borders: bordersTable,
  places: placesTable,
};

/** Serves and emits the map's data as `atlas/<table>.bin`: small, and read without parsing JSON. */
export function atlas(): Plugin[] {
  return Object.entries(TABLES).map(([name, table]) => {
    const fileName = `atlas/${name}.bin`;
    let packed: Promise<Uint8Array> | undefined;
    const contents = () => (packed ??= pack(table()));
    return {
      name: `atlas:${name}`,
      configureServer(server) {
        server.middlewares.use(`/${fileName}`, (_request, response, next) => {
          contents().then((bytes) => response.end(bytes), next);
        });
      },
      async generateBundle() {
        this.emitFile({ type: 'asset', fileName, source: await contents() });
      },
    };
  });
}

async function pack(table: Table): Promise<Uint8Array> {
  return promisify(gzip)(await encodeTable(table).arrayBuffer());
}
