import zlib from 'node:zlib';
import { decompress } from 'fzstd';
import { asyncBufferFromFile, parquetMetadataAsync, type Compressors } from 'hyparquet';
import { WarehouseError } from './error';

/** What hyparquet's readers need of a file. Throws if it is compressed in a way that we lack. */
export async function openParquet(path: string) {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const codec = metadata.row_groups
    .flatMap(({ columns }) => columns.flatMap((chunk) => chunk.meta_data?.codec ?? []))
    .find((each) => !CODECS.includes(each));
  if (codec) throw new CodecError(path, codec);
  return { file, metadata, compressors: COMPRESSORS };
}

export class CodecError extends WarehouseError {
  constructor(
    path: string,
    readonly codec: string,
  ) {
    super(
      `${path} is compressed with ${codec}, which cannot be read here. Write it with Snappy, gzip, Brotli or Zstandard.`,
    );
  }
}

const COMPRESSORS: Compressors = {
  GZIP: (bytes) => zlib.gunzipSync(bytes),
  BROTLI: (bytes) => zlib.brotliDecompressSync(bytes),
  // Node has its own only from 22.15.
  ZSTD: (bytes, length) => decompress(bytes, new Uint8Array(length)),
};
const CODECS = ['UNCOMPRESSED', 'SNAPPY', ...Object.keys(COMPRESSORS)];
