package cli

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/format/gz"
	"github.com/variantry/variantry/internal/format/lines"
	"github.com/variantry/variantry/internal/format/table"
	"github.com/variantry/variantry/internal/genetics/dosage"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/atomicfile"
)

// bedChange is a line of the input. given holds its first three cells as they were written.
type bedChange struct {
	given  []string
	contig genome.Contig
	span   dosage.Span
	kind   string
}

func classifyCNVCommand(data *string) *cobra.Command {
	var output, assemblyName string
	command := &cobra.Command{
		Use: "classify-cnv FILE.bed --assembly A -o OUT.tsv", Short: "Score losses and gains by the ClinGen standard",
		Args: oneArgument("one BED file with chrom, start, end and DEL or DUP"),
		RunE: func(c *cobra.Command, args []string) error {
			assembly, err := genome.ParseAssembly(assemblyName)
			if err != nil {
				return err
			}
			changes, err := readChanges(c.Context(), args[0], output, assembly)
			if err != nil {
				return err
			}
			catalog := reference.NewCatalog(*data)
			manifest, err := catalog.Choose(assembly, false, "")
			if err != nil {
				return err
			}
			release, err := catalog.Open(manifest, assembly)
			if err != nil {
				return err
			}
			if missing := interpret.MissingSources(release, interpret.ScoringSources); len(missing) > 0 {
				c.PrintErrln("Warning: the release lacks these kinds of source, so some codes cannot be met:", strings.Join(missing, ", "))
			}
			if err = atomicfile.Write(output, func(out io.Writer) error { return writeScores(c.Context(), out, release, changes) }); err == nil {
				c.PrintErrf("%d changes scored with release %s\n", len(changes), manifest.ID)
			}
			return err
		},
	}
	command.Flags().StringVar(&assemblyName, "assembly", "", "the file's assembly: GRCh37 or GRCh38")
	command.Flags().StringVarP(&output, "output", "o", "", "the table to write")
	require(command, "assembly", "output")
	return command
}

var (
	bedCell     = regexp.MustCompile(`[^\s,;"]+`)
	looseCell   = regexp.MustCompile(`[^\s;"]+`)
	thousands   = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)
	changeTypes = map[string]string{
		"del": event.Deletion, "deletion": event.Deletion, "loss": event.Deletion, "dup": event.Duplication, "duplication": event.Duplication, "gain": event.Duplication,
	}
)

// cellsOf drops the commas of a position such as 73,330,451, where they cannot be what parts the cells.
func cellsOf(line string) []string {
	cells := looseCell.FindAllString(line, -1)
	for i := 1; i < len(cells) && len(cells) > 3; i++ {
		if thousands.MatchString(cells[i]) {
			cells[i] = strings.ReplaceAll(cells[i], ",", "")
		}
	}
	return bedCell.FindAllString(strings.Join(cells, " "), -1)
}

func typeOf(cell string) string { return changeTypes[strings.ToLower(strings.Trim(cell, "<>"))] }

func readChanges(ctx context.Context, path, output string, assembly genome.Assembly) (changes []bedChange, err error) {
	file, err := openInput(path, output)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := gz.NewReader(ctx, file)
	if err == nil {
		err = lines.Each(table.Decode(text), func(line []byte) error {
			cells := cellsOf(string(line))
			if len(cells) == 0 || cells[0][0] == '#' || slices.Contains([]string{"track", "browser", "chr", "chrom", "chromosome"}, strings.ToLower(cells[0])) {
				return nil
			}
			change, err := parseChange(cells, assembly)
			changes = append(changes, change)
			return err
		})
	}
	if err == nil && len(changes) == 0 {
		err = errors.New("there is no loss or gain in it")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return changes, nil
}

func parseChange(cells []string, assembly genome.Assembly) (c bedChange, err error) {
	if len(cells) < 4 {
		return c, errors.New("a line has a chromosome, a start, an end and DEL or DUP")
	}
	contig, kept := genome.ParseContig(cells[0])
	start, startErr := strconv.Atoi(cells[1])
	end, endErr := strconv.Atoi(cells[2])
	c = bedChange{cells[:3], contig, dosage.Span{Start: start + 1, End: end}, typeOf(cells[3])}
	if c.kind == "" && len(cells) > 4 && !slices.Contains([]string{"INV", "INS", "BND"}, strings.ToUpper(strings.Trim(cells[3], "<>"))) {
		c.kind = typeOf(cells[4]) // after a BED file's column of names
	}
	switch {
	case !kept:
		err = fmt.Errorf("%q is none of chromosomes 1 to 22, X, Y and MT", cells[0])
	case startErr != nil || endErr != nil || start < 0 || end <= start:
		err = fmt.Errorf("%s to %s is no range: the start counts from 0, and the end lies after it", cells[1], cells[2])
	case start >= assembly.Length(contig) || end > assembly.Length(contig)+100_000:
		err = fmt.Errorf("%d lies beyond the end of chromosome %s in %s: check the assembly", end, contig, assembly)
	case c.kind == "":
		err = fmt.Errorf("the type %q is neither DEL nor DUP", cells[3])
	}
	c.span.End = min(end, assembly.Length(contig))
	return c, err
}

func writeScores(ctx context.Context, out io.Writer, release *reference.Release, changes []bedChange) error {
	rows, interpreter := csv.NewWriter(out), interpret.New(release)
	rows.Comma = '\t'
	err := rows.Write(strings.Fields("chrom start end type class score codes points cytoband iscn gene_count established"))
	for i := 0; i < len(changes) && err == nil && ctx.Err() == nil; i++ {
		c := changes[i]
		e := interpreter.CopyNumber(event.CopyNumber{Place: event.Place{Chrom: c.contig.String(), Start: int64(c.span.Start), End: int64(c.span.End)}, Type: c.kind})
		var established []string
		for _, criterion := range e.Evidence {
			if criterion.Code[0] == '2' && criterion.Points != 0 && criterion.Code != "2H" {
				established = criterion.Subjects
			}
		}
		err = rows.Write(append(slices.Clip(c.given), c.kind, e.Class, dosage.Decimal(e.Evidence.Score()), strings.Join(e.Evidence.Names(), ","),
			strings.Join(e.Evidence.Notation(), ","), e.Cytoband, e.ISCN, strconv.Itoa(e.GeneCount), strings.Join(established, "|")))
	}
	rows.Flush()
	return errors.Join(err, ctx.Err(), rows.Error())
}
