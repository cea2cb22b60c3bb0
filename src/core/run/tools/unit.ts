import path from 'node:path';
import * as z from 'zod/mini';
import { unitJson } from '../../report/unit-json';
import { PROFILES } from '../../systemd';
import { standalone } from '../standalone';
import { defineTool, listed, text, wholeNumber } from './tool';

export const unitTool = defineTool({
  title: "Check a systemd unit's restart budget",
  description:
    "Works out a systemd service's effective settings, whether each way of failing ever reaches its start " +
    'limit or restarts for ever, and the mistakes in its files. It needs no run.',
  arguments: {
    unit: text(
      "Path of a unit file, a drop-in or saved systemctl output; with root, a unit's name.",
    ),
    root: z.optional(text("Path of a copy of a machine's file system.")),
    profile: z.optional(
      z.enum(PROFILES.map(({ name }) => name)).check(z.describe('The distribution.')),
    ),
    systemd: wholeNumber(239, "The systemd version, if not the profile's."),
  },
  async answer(request) {
    const analysis = await standalone.unit(request);
    const { diagnostics, ...budget } = unitJson(analysis, (file) => path.resolve(file), false);
    return {
      head: { ...budget, note: analysis.note },
      entries: listed('diagnostics', diagnostics),
    };
  },
});
