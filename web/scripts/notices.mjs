// Prints the licences of all that the program embeds: Go modules, the panel's packages and the fonts.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const read = (path) => readFileSync(path, "utf8").replaceAll("\r", "").trim();

function licenceIn(folder) {
  const names = readdirSync(folder, { withFileTypes: true })
    .filter(
      (entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name) && !entry.name.endsWith(".go"),
    )
    .map((entry) => entry.name);
  return names
    .sort()
    .map((name) => read(join(folder, name)))
    .join("\n\n");
}

// The platform is fixed, so that every machine writes the same file.
function goModules() {
  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}";
  const env = { ...process.env, GOOS: "linux", GOARCH: "amd64", CGO_ENABLED: "1" };
  const listed = execFileSync("go", ["list", "-deps", "-f", format, "./cmd/variantry"], { encoding: "utf8", env });
  const lines = new Set(listed.split("\n").filter(Boolean));
  return [...lines].map((line) => line.split("\t")).map(([name, folder]) => [name, licenceIn(folder)]);
}

function panelPackages() {
  return Object.entries(JSON.parse(read("web/package-lock.json")).packages)
    .filter(([path, entry]) => path && !entry.dev && !entry.devOptional && existsSync(join("web", path)))
    .map(([path, entry]) => [
      `${path.split("node_modules/").at(-1)} ${entry.version}`,
      licenceIn(join("web", path)) || `Licensed under: ${entry.license}. The package holds no licence file.`,
    ]);
}

const users = new Map();
for (const [name, licence] of [
  ["Inter typeface, in reports", read("internal/format/pdf/fonts/OFL.txt")],
  ...[...goModules(), ...panelPackages()].sort(([a], [b]) => (a < b ? -1 : 1)),
]) {
  if (!licence) throw new Error(`${name} has no licence file`);
  users.set(licence, [...(users.get(licence) ?? []), name]);
}

console.log(`Variantry embeds the Go standard library (BSD 3-Clause, https://go.dev/LICENSE) and the libraries and fonts below,
all unchanged. The source of a Go module is at its path, and that of a package at https://www.npmjs.com/package/NAME.
This file is written by "make generate".`);
for (const [licence, names] of users)
  console.log(`\n${"=".repeat(100)}\n${names.join("\n")}\n${"-".repeat(100)}\n${licence}`);
