import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { callsHead, matesAgree, readNames } from "./head";

const members = (name, ...texts) =>
  new File(
    texts.map((text) => gzipSync(text)),
    name,
  );
const reads = (...names) => names.map((name) => `@${name}\nAC\n+\nII\n`);

test("a header of 400 kB is read through every gzip member, and the rest of the file is not", async () => {
  const header = Array.from({ length: 10 }, () => `##x=${randomBytes(30_000).toString("base64")}\n`);
  const { text } = await callsHead(members("a.vcf.gz", ...header, "", "#CHROM\tAnn\n", "1\t2\n".repeat(9000)));
  expect(await text.text()).toBe(`${header.join("")}#CHROM\tAnn\n${"1\t2\n".repeat(200)}`);
});

test("a file that is cut within its header says so, and one that only lacks its last line end does not", async () => {
  const header = `##x=${randomBytes(3000).toString("base64")}\n#CHROM\tAnn`;
  for (const length of [20, 1500])
    await expect(callsHead(new File([gzipSync(header).subarray(0, length)], "a.vcf.gz"))).rejects.toMatchObject({
      problem: { code: "vcf_cut_short_error" },
    });
  expect((await callsHead(members("a.vcf.gz", ""))).text.size).toBe(0);
  for (const file of [members("a.vcf.gz", header), members("a.vcf.gz", header, "")])
    expect(await (await callsHead(file)).text.text()).toBe(header);
});

test("mates are compared by name, across joined files", async () => {
  const first = await readNames(members("1.fq.gz", ...reads("a/1", "b 1:N:0")));
  expect(first).toEqual(["@a", "@b"]);
  expect(matesAgree(first, await readNames(members("2.fq.gz", ...reads("a/2", "b 2:N:0"))))).toBe(true);
  expect(matesAgree(first, await readNames(members("2.fq.gz", ...reads("a/2", "c 2:N:0"))))).toBe(false);
});

test("what is not gzip or not FASTQ is refused", async () => {
  await expect(callsHead(new File(["##"], "a.vcf.gz"))).rejects.toMatchObject({
    problem: { code: "vcf_not_gzip_error" },
  });
  await expect(readNames(members("a.fq.gz", ">a\nAC\n"))).rejects.toMatchObject({
    problem: { code: "fastq_format_error" },
  });
});
