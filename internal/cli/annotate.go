package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/export"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/phenotype"
	"github.com/variantry/variantry/internal/genetics/ranking"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/atomicfile"
)

type annotateOptions struct {
	input, output, assembly, sample, hpo, tumour string
	allTranscripts                               bool
	annotate.Options
}

func annotateCommand(data *string) *cobra.Command {
	var options annotateOptions
	command := &cobra.Command{
		Use: "annotate FILE --assembly A -o OUT.tsv", Short: "Annotate a VCF with the active release, without a server", Args: oneArgument("one VCF file"),
		RunE: func(c *cobra.Command, args []string) error {
			options.input = args[0]
			return runAnnotate(c, reference.NewCatalog(*data), options)
		},
	}
	command.Flags().StringVar(&options.assembly, "assembly", "", "the file's assembly: GRCh37 or GRCh38")
	command.Flags().StringVarP(&options.output, "output", "o", "", "the file to write, ending in .tsv, .xlsx or .vcf.gz")
	command.Flags().StringVar(&options.sample, "sample", "", "the sample to read, if the file has several")
	command.Flags().BoolVar(&options.allTranscripts, "all-transcripts", false, "write a row for each overlapping transcript")
	command.Flags().Func("sex", "male or female; a male's calls on X and Y are hemizygous outside the pseudoautosomal regions",
		choose(&options.Sex, map[string]annotate.Sex{"male": annotate.Male, "female": annotate.Female}))
	command.Flags().Func("annotation-source", "whose transcripts to show: refseq (the default) or ensembl",
		choose(&options.Source, map[string]annotate.Source{"refseq": annotate.RefSeq, "ensembl": annotate.Ensembl}))
	command.Flags().StringSliceVar(&options.PreferredTranscripts, "preferred-transcripts", nil, "accessions to show in place of MANE Select, joined by commas")
	command.Flags().StringVar(&options.hpo, "hpo", "", "the patient's signs, as HPO ids joined by commas, for the tier and the rank")
	command.Flags().BoolVar(&options.Somatic, "somatic", false, "the sample is a tumour's: fill in oncogenicity, therapy levels and drugs")
	command.Flags().StringVar(&options.tumour, "tumour-type", "", "its OncoTree code, such as LUAD, to which the levels are relative")
	addClassifyFlags(command, &options.ClassifyOptions)
	require(command, "assembly", "output")
	return command
}

// choose reads a flag that takes one of some words, in any letter case.
func choose[T any](into *T, values map[string]T) func(string) error {
	return func(word string) error {
		value, known := values[strings.ToLower(word)]
		if *into = value; !known {
			return fmt.Errorf("use %s", strings.Join(slices.Sorted(maps.Keys(values)), " or "))
		}
		return nil
	}
}

func runAnnotate(c *cobra.Command, catalog *reference.Catalog, options annotateOptions) error {
	format, err := export.FormatOf(options.output)
	if err != nil {
		return err
	}
	// The heap is small and its garbage short-lived, so collecting it less often costs little memory.
	defer debug.SetGCPercent(debug.SetGCPercent(200))
	signs, err := phenotype.ParseIDs(options.hpo)
	if err != nil {
		return fmt.Errorf("--hpo: %w", err)
	}
	release, calls, err := readCalls(c, catalog, options)
	if err != nil {
		return err
	}
	defer calls.Close()
	job := export.Job{Format: format, Release: release, Options: options.Options, AllTranscripts: options.allTranscripts, TempDir: filepath.Dir(options.output)}
	if job.Tumour, err = tumourType(c, release, options); err != nil {
		return err
	}
	if job.Ranker, err = newRanker(c, release, options.Sex, signs); err != nil {
		return err
	}
	if err = atomicfile.WriteUnsynced(options.output, func(out io.Writer) error { return job.Write(c.Context(), out, calls) }); err == nil {
		printSummary(c, job, &calls.Summary)
	}
	return err
}

func tumourType(c *cobra.Command, release *reference.Release, options annotateOptions) (string, error) {
	if !options.Somatic && options.tumour != "" {
		return "", errors.New("--tumour-type needs --somatic")
	} else if !options.Somatic {
		return "", nil
	}
	knowledge := release.Cancer()
	if knowledge.Date == "" {
		c.PrintErrf("Warning: release %s has no CIViC, so no therapy is assessed.\n", release.Manifest.ID)
	}
	if options.tumour == "" {
		c.PrintErrln("Warning: without --tumour-type, nearly all evidence counts as that of another tumour.")
		return "", nil
	} else if tumour := knowledge.Find(options.tumour); tumour != nil {
		return tumour.Code, nil
	}
	return "", fmt.Errorf("release %s has no tumour type %q: give a code of OncoTree, such as LUAD", release.Manifest.ID, options.tumour)
}

// newRanker only warns of a term that it cannot use, because a patient's terms are often newer than the release.
func newRanker(c *cobra.Command, release *reference.Release, sex annotate.Sex, signs []phenotype.ID) (*annotate.Ranker, error) {
	for _, id := range signs {
		knowledge, err := release.Phenotypes()
		if err != nil {
			return nil, err
		}
		if doubt := knowledge.Doubt(id); doubt != "" {
			c.PrintErrln("Warning:", doubt)
		}
	}
	return annotate.NewRanker(release, annotate.Patient{Sex: ranking.ParseSex(string(sex)), Query: phenotype.Query{Observed: signs}})
}

func readCalls(c *cobra.Command, catalog *reference.Catalog, options annotateOptions) (*reference.Release, *ingest.Calls, error) {
	assembly, err := genome.ParseAssembly(options.assembly)
	if err != nil {
		return nil, nil, err
	}
	source, err := openInput(options.input, options.output)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = source.Close() }()
	file, err := ingest.Open(c.Context(), source)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", options.input, err)
	}
	manifest, err := catalog.Choose(assembly, file.Invented, "")
	if err != nil {
		return nil, nil, err
	}
	release, err := catalog.Open(manifest, assembly)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range options.PreferredTranscripts {
		if accession := transcript.Accession(id); !slices.ContainsFunc(release.Transcripts(accession), func(t *transcript.Transcript) bool { return t.Has(accession) }) {
			return nil, nil, fmt.Errorf("release %s has no transcript %s on %s", manifest.ID, id, assembly)
		}
	}
	against := annotate.Against(catalog, release)
	against.Somatic = options.Somatic
	calls, err := file.Calls(against, options.sample, "")
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", options.input, err)
	}
	return release, calls, nil
}

func printSummary(c *cobra.Command, job export.Job, summary *ingest.Summary) {
	for _, warning := range summary.Warnings {
		c.PrintErrln("Warning:", warning.Detail)
	}
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(summary.RecordsSkipped)) {
		reasons = append(reasons, fmt.Sprintf("%s %d", reason, summary.RecordsSkipped[reason]))
	}
	skipped := fmt.Sprintf("%d skipped", summary.RecordsRead-summary.RecordsKept)
	if len(reasons) > 0 {
		skipped += " (" + strings.Join(reasons, ", ") + ")"
	}
	c.PrintErrf("%d records read = %d kept + %s\n", summary.RecordsRead, summary.RecordsKept, skipped)
	c.PrintErrf("%d variants annotated on %s with release %s and rules %s\n", summary.Variants, job.Release.Assembly, job.Release.Manifest.ID, job.Options.RulesName())
}
