import account from "./account.json";
import administration from "./administration.json";
import calls from "./calls.json";
import caseTexts from "./case.json";
import classification from "./classification.json";
import depth from "./depth.json";
import events from "./events.json";
import family from "./family.json";
import fieldHints from "./field-hints.json";
import filters from "./filters.json";
import judgements from "./judgements.json";
import oncology from "./oncology.json";
import operations from "./operations.json";
import panel from "./panel.json";
import phenotype from "./phenotype.json";
import pipeline from "./pipeline.json";
import quality from "./quality.json";
import reanalysis from "./reanalysis.json";
import reference from "./reference.json";
import report from "./report.json";
import reportProblems from "./report-problems.json";
import statistics from "./statistics.json";
import support from "./support.json";
import table from "./table.json";
import tumour from "./tumour.json";
import upload from "./upload.json";
import uploadProblems from "./upload-problems.json";
import variants from "./variants.json";

type Texts = typeof panel &
  typeof account &
  typeof administration &
  typeof calls &
  typeof caseTexts &
  typeof judgements &
  typeof reanalysis &
  typeof reference &
  typeof depth &
  typeof events &
  typeof family &
  typeof fieldHints &
  typeof filters &
  typeof statistics &
  typeof support &
  typeof table &
  typeof report &
  typeof reportProblems &
  typeof classification &
  typeof oncology &
  typeof operations &
  typeof phenotype &
  typeof pipeline &
  typeof quality &
  typeof tumour &
  typeof upload &
  typeof uploadProblems &
  typeof variants;

const sections: Record<string, object | string> = {};
for (const file of [
  panel,
  account,
  administration,
  calls,
  caseTexts,
  judgements,
  reanalysis,
  reference,
  depth,
  events,
  family,
  fieldHints,
  filters,
  statistics,
  support,
  table,
  report,
  reportProblems,
  classification,
  oncology,
  operations,
  phenotype,
  pipeline,
  quality,
  tumour,
  upload,
  uploadProblems,
  variants,
])
  for (const [name, texts] of Object.entries<object | string>(file))
    sections[name] = typeof texts === "string" ? texts : { ...Object(sections[name]), ...texts };

/** Every English text. A section, such as `problem`, may have texts in several files. */
export default sections as unknown as Texts;
