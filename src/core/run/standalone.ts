import * as z from 'zod/mini';
import { findRuns } from '../compare/find-runs';
import { clearCache, defaultCacheDir } from '../indexing/cache/run-folder';
import { analyseScripts } from '../sources/scripts';
import { diskFiles, profilesNamed } from '../systemd';
import { optionalText, optionalTexts, workspace } from './schemas';
import { describeSourceTree } from './source-tree';
import { answerFrom, row } from './table';
import { analyseNamedUnit, unitRequest } from './unit';

const REQUESTS = {
  unit: row(unitRequest, analyseNamedUnit),

  /** Checks on shell that drives a unit of the workspace. */
  scripts: row(
    z.object({
      source: z.object({ file: z.string(), language: z.enum(['go', 'shell']), text: z.string() }),
      workspace: z.object({
        root: z.string(),
        paths: z.optional(z.readonly(z.array(z.string()))),
        installPaths: workspace.installPaths,
      }),
      profiles: z.array(z.string()),
      ignoredCodes: optionalTexts,
      shellFiles: z.array(z.string()),
      /** The text of editors that are not saved, by file. */
      unsaved: z.map(z.string(), z.string()),
    }),
    ({ source, workspace, profiles, ignoredCodes, shellFiles, unsaved }) => {
      const read = (file: string): string | undefined => unsaved.get(file) ?? diskFiles.read(file);
      return analyseScripts(source, {
        workspace: { ...workspace, files: { ...diskFiles, read } },
        profiles: profilesNamed(profiles),
        ignoredCodes,
        shellFiles: () => Promise.resolve(shellFiles),
      });
    },
  ),

  sourceTree: row(z.object({ folder: z.string(), argumentName: z.string() }), describeSourceTree),

  findRuns: row(z.object({ folder: z.string() }), ({ folder }) => findRuns(folder)),

  clearCache: row(
    z.object({ cacheDir: optionalText, keep: optionalTexts }),
    async ({ cacheDir = defaultCacheDir(), keep }) => ({
      ...(await clearCache(cacheDir, { keep })),
      cacheDir,
    }),
  ),
};

/** All that can be asked with no run open. */
export const standalone = answerFrom(REQUESTS, undefined);
