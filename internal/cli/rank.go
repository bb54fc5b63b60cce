package cli

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/format/gz"
	"github.com/variantry/variantry/internal/format/tsv"
	"github.com/variantry/variantry/internal/genetics/phenotype"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/atomicfile"
)

const genesPerCase = 50

type phenotypedCase struct {
	id string
	phenotype.Query
}

func rankGenesCommand(data *string) *cobra.Command {
	var output string
	command := &cobra.Command{
		Use: "rank-genes CASES.tsv -o OUT.tsv", Short: "Rank genes by the phenotypes of each case in a table",
		Args: oneArgument("one table with the columns case_id, hpo_observed and hpo_excluded"),
		RunE: func(c *cobra.Command, args []string) error {
			cases, err := readCases(c.Context(), args[0], output)
			if err != nil {
				return err
			}
			knowledge, release, err := activePhenotypes(reference.NewCatalog(*data))
			if err != nil {
				return err
			}
			warnOfTerms(c, knowledge, cases)
			err = atomicfile.Write(output, func(out io.Writer) error { return writeGeneRanks(c.Context(), out, knowledge, cases) })
			if err == nil {
				c.PrintErrf("%d cases ranked over %d genes with release %s\n", len(cases), len(knowledge.Genes), release)
			}
			return err
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the table to write")
	require(command, "output")
	return command
}

func readCases(ctx context.Context, path, output string) (cases []phenotypedCase, err error) {
	file, err := openInput(path, output)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	seen := map[string]bool{}
	text, err := gz.NewReader(ctx, file)
	if err == nil {
		err = tsv.Each(text, []string{"case_id|case id", "hpo_observed|hpo observed"}, func(row tsv.Row) error {
			next, err := parseCase(row)
			if err == nil && seen[next.id] {
				err = fmt.Errorf("the case %q is there twice", next.id)
			}
			seen[next.id], cases = true, append(cases, next)
			return err
		})
	}
	if err == nil && len(cases) == 0 {
		err = errors.New("there is no case below the header")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return cases, nil
}

func parseCase(row tsv.Row) (c phenotypedCase, err error) {
	if c.id = row.Get("case_id", "case id"); c.id == "" {
		return c, errors.New("the case_id is empty")
	}
	// Ids that spill into the next cell would turn observed terms into excluded ones.
	if row.Overflows() {
		return c, errors.New("the row has more cells than the header: put quotes around ids that are joined by the separator")
	}
	if c.Observed, err = phenotype.ParseIDs(row.Get("hpo_observed", "hpo observed")); err == nil {
		c.Excluded, err = phenotype.ParseIDs(row.Get("hpo_excluded", "hpo excluded"))
	}
	return c, err
}

// activePhenotypes takes them from either assembly, since they are the same in both.
func activePhenotypes(catalog *reference.Catalog) (knowledge *phenotype.Knowledge, releaseID string, err error) {
	for _, assembly := range slices.Backward(genome.Assemblies) {
		var release *reference.Release
		manifest, failure := catalog.Choose(assembly, false, "")
		if failure == nil {
			release, failure = catalog.Open(manifest, assembly)
		}
		if failure == nil {
			knowledge, failure = release.Phenotypes()
		}
		if failure == nil {
			return knowledge, manifest.ID, nil
		}
		if err == nil || manifest != nil {
			err = failure
		}
	}
	return nil, "", err
}

// warnOfTerms names each term that cannot be scored once. One such term must not cost a whole cohort its results.
func warnOfTerms(c *cobra.Command, knowledge *phenotype.Knowledge, cases []phenotypedCase) {
	named := map[phenotype.ID]bool{}
	for _, each := range cases {
		for _, id := range slices.Concat(each.Observed, each.Excluded) {
			if doubt := knowledge.Doubt(id); doubt != "" && !named[id] {
				named[id] = true
				c.PrintErrf("Warning: %s. It is left out, first of case %s.\n", doubt, each.id)
			}
		}
		if !slices.ContainsFunc(each.Observed, knowledge.IsSign) {
			c.PrintErrf("Warning: case %s has no observed term that can be scored, so its ranks say nothing of the patient.\n", each.id)
		}
	}
}

func writeGeneRanks(ctx context.Context, out io.Writer, knowledge *phenotype.Knowledge, cases []phenotypedCase) error {
	const decimals, unit = 6, 1e6
	table := csv.NewWriter(out)
	table.Comma = '\t'
	_ = table.Write([]string{"case_id", "rank", "gene_symbol", "score"}) // Error reports it
	for _, each := range cases {
		if err := ctx.Err(); err != nil {
			return err
		}
		id := each.id
		if strings.ContainsAny(id[:1], "=+-@") { // a spreadsheet would run it
			id = "'" + id
		}
		scores, previous := knowledge.Match(each.Query).GeneScores, math.Inf(1)
		for i, gene := range phenotype.Descending(scores)[:min(genesPerCase, len(scores))] {
			// Genes with the same diseases score the same. They stand in the order of their symbols, one last digit apart.
			previous = min(math.Round(scores[gene]*unit), previous-1)
			_ = table.Write([]string{id, strconv.Itoa(i + 1), knowledge.Genes[gene].Symbol, strconv.FormatFloat(previous/unit, 'f', decimals, 64)})
		}
	}
	table.Flush()
	return table.Error()
}
