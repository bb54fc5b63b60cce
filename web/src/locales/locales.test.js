import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import en from "./en";

const SERVER = join(import.meta.dirname, "../../../internal");

// Only a command, or a script that misuses the API, can meet these.
const NEVER_IN_THE_PANEL = `
  analysis_name_unfit content_md5_error export_analysis_error too_many_tables_error
  file_in_use_error invalid_field_error invalid_filter_error invalid_ordering_error invalid_part_error
  invalid_username_error report_not_frozen_error unknown_transcript_error upload_complete_error
  username_exists_error vcf_several_samples_error vcf_unknown_sample_error`.split(/\s+/);

const source = readdirSync(SERVER, { recursive: true })
  .filter((name) => name.endsWith(".go") && !name.endsWith("_test.go"))
  .map((name) => readFileSync(join(SERVER, name), "utf8"))
  .join("\n");

test("every problem that the server can name has a text", () => {
  const codes = [...source.matchAll(/(?:Invalid\(|Conflict\(|refuse\(|New\([\w.]+, )"([a-z0-9_]+)",/g)].map(
    ([, code]) => code,
  );
  expect(codes.length).toBeGreaterThan(60);
  expect(codes.filter((code) => !en.problem[code] && !NEVER_IN_THE_PANEL.includes(code))).toEqual([]);
});

test("the problems' texts name only parameters that the server sends", () => {
  const { unexpected_answer: _, ...fromServer } = en.problem;
  const names = [
    ...Object.values(fromServer)
      .join()
      .matchAll(/{{(\w+)/g),
  ].map(([, name]) => name);
  expect(names.filter((name) => !source.includes(`With("${name}"`))).toEqual([]);
});
