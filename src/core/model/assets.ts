import path from 'node:path';

/** A file that the build writes beside the bundles. Tests run from source, so they name the folder. */
export function assetPath(name: string): string {
  return path.join(process.env.INQUEST_ASSETS ?? __dirname, name);
}
