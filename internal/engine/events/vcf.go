package events

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/format/vcf"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/opt"
	"github.com/variantry/variantry/internal/platform/problem"
)

const gCNV = "GATK gCNV"

// vcfCallers gives the starts of header lines, in lower case, that together only one caller writes.
var vcfCallers = []struct {
	name  string
	form  Form
	signs []string
}{
	{"Paraphase", Paralog, []string{"paraphase_version="}},
	{"TRGT", Repeat, []string{"trgtversion="}},
	{"Straglr", Repeat, []string{"source=straglr"}},
	{"ExpansionHunter", Repeat, []string{"format=<id=repcn,"}},
	{gCNV, CopyNumber, []string{"format=<id=qse,", "format=<id=np,"}},
	{gCNV, CopyNumber, []string{"format=<id=cnlp,"}},
	{"DRAGEN CNV", CopyNumber, []string{"source=dragen_cnv"}},
	{"DRAGEN CNV", CopyNumber, []string{"format=<id=sm,", "format=<id=bc,"}},
	{"DRAGEN SV", Structural, []string{"source=dragen_sv"}},
	{"DRAGEN SV", Structural, []string{"source=dragen", "format=<id=pr,", "info=<id=svtype,"}},
	{"CNVkit", CopyNumber, []string{"source=cnvkit"}},
	{"HiFiCNV", CopyNumber, []string{"source=hificnv"}},
	{"Spectre", CopyNumber, []string{"source=spectre"}},
	{"Manta", Structural, []string{"source=generatesvcandidates"}},
	{"pbsv", Structural, []string{"source=pbsv"}},
	{"TIDDIT", Structural, []string{"source=tiddit"}},
	{"Sniffles", Structural, []string{"source=sniffles"}},
	{"Sawfish", Structural, []string{"source=\"sawfish"}},
	{"Sawfish", Structural, []string{"source=sawfish"}},
	{"Sentieon", Structural, []string{"sentieoncommandline.svsolver"}},
	{"Sentieon", Structural, []string{"sentieoncommandline.longreadsv"}},
	{"Sentieon", CopyNumber, []string{"sentieoncommandline.cnv"}},
	{"Delly", Structural, []string{"info=<id=svmethod,", "info=<id=ct,"}},
}

func openVCF(text io.Reader, anyCaller bool) (*File, error) {
	reader, err := vcf.NewReader(text)
	if err != nil {
		return nil, ingest.Refusal(err)
	}
	header := reader.Header
	has := func(signs ...string) bool {
		return !slices.ContainsFunc(signs, func(sign string) bool { return !header.HasLine(sign) })
	}
	file := &File{Samples: header.Samples, Tumour: ingest.TumourOf(header), IsVCF: true, Invented: header.HasLine(ingest.InventedKey), header: header}
	// The header of small variants can keep the lines of a file that they were once merged with.
	if small := ingest.CallerOf(header); small == "" || small == ingest.DRAGEN || small == ingest.Sentieon {
		for _, caller := range vcfCallers {
			if file.Form == "" && has(caller.signs...) {
				file.Form, file.Caller = caller.form, caller.name
			}
		}
	}
	switch {
	case file.Form == Paralog: // its columns are the gene copies of one person
		file.Samples = nil
	case file.Form == "" && anyCaller && has("info=<id=svtype,"):
		file.Form = Structural
	case file.Form == "":
		return nil, nil
	}
	file.read = func(r *reading) error { return r.records(reader) }
	return file, nil
}

// record is a line on a kept contig, as one sample has it.
type record struct {
	*vcf.Record
	contig genome.Contig
	// sample is -1 in a file that has none.
	sample int
	alone  bool
}

// recordReader returns a record's events, or the reason that it has none.
type recordReader func(record) ([]any, ingest.SkipReason, error)

func (r *reading) records(reader *vcf.Reader) error {
	samples, err := r.columns()
	if err != nil {
		return err
	}
	if r.file.Caller == "" {
		r.warn(problem.Invalid("unknown_structural_caller", "The header names no known caller. Its records were read by the VCF standard's fields."))
	}
	_, wasJoint := reader.Header.Get(vcf.SubsetKey)
	repeats := &repeatReader{reading: r}
	read := map[Form]recordReader{
		Structural: (&structuralReader{r, map[string]bool{}}).read, CopyNumber: r.copyNumber, Repeat: repeats.read, Paralog: r.paralogAlleles,
	}[r.file.Form]
	for {
		line, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return repeats.flush()
		} else if err != nil {
			return err
		}
		if line.Unterminated {
			r.warn(ingest.OpenLastLine(line.Line))
		}
		contig, kept := genome.ParseContig(string(line.Chrom()))
		found, reason := []any(nil), ingest.OtherContig
		for i := 0; kept && i < len(samples) && err == nil; i++ {
			found, reason, err = read(record{line, contig, samples[i], len(r.file.Samples) <= 1 && !wasJoint})
		}
		if refusal, refused := errors.AsType[*problem.Problem](err); refused {
			return atLine(line.Line, refusal)
		} else if err == nil {
			err = r.account(found, reason)
		}
		if err != nil {
			return err
		}
	}
}

func atLine(line int, refusal *problem.Problem) error {
	refusal.Detail = "Line " + strconv.Itoa(line) + ": " + refusal.Detail
	return refusal.With("line", line)
}

// columns returns the samples to read. A sample is found by its name, and never by its place.
func (r *reading) columns() (samples []int, err error) {
	names := r.file.Samples
	switch i := slices.Index(names, r.sample); {
	case len(names) == 0:
		return []int{-1}, nil
	case r.all:
		for i := range names {
			samples = append(samples, i)
		}
		return samples, nil
	case i >= 0 || (r.sample == "" && len(names) == 1):
		return []int{max(i, 0)}, nil
	}
	return nil, problem.Invalid("vcf_unknown_sample_error", "The file has no sample %q. Its samples are: %s.", r.sample, strings.Join(names[:min(len(names), 10)], ", "))
}

// value returns the sample's value of the first of some keys that it has.
func (r record) value(keys ...string) vcf.Value {
	for i := 0; i < len(keys) && r.sample >= 0; i++ {
		if value := r.Sample(r.sample, keys[i]); len(value) > 0 {
			return value
		}
	}
	return nil
}

func (r record) call() event.Call {
	return event.Call{InputID: text(r.ID()), Filter: text(r.Filter()), Genotype: text(r.value("GT")), Quality: measure(r.Quality())}
}

func (r record) genotype() ([]int, error) {
	if r.sample < 0 {
		return nil, nil
	}
	return r.AppendGenotype(nil, r.sample, r.AltText().Len())
}

// carried returns the ALTs, counted from 0, that the sample has. A caller lists an event that it could not genotype, such
// as a gain, only because it saw it, so that counts if the file has one sample or if seen says that this one shows it.
func (r record) carried(seen bool) (alts []int, reason ingest.SkipReason, err error) {
	genotype, err := r.genotype()
	for i := range r.AltText().Len() {
		if slices.Contains(genotype, i+1) {
			alts = append(alts, i)
		}
	}
	switch uncalled := !slices.Contains(genotype, 0); {
	case len(alts) > 0 || err != nil:
	case r.AltText().Len() == 0 || !uncalled:
		reason = ingest.ReferenceCall
	case r.alone || seen:
		alts = []int{0}
	default:
		reason = ingest.NotCalled
	}
	return alts, reason, err
}

// ofAlt returns an ALT's own value of an INFO key that has one for each, or one for all.
func (r record) ofAlt(key string, alt int) vcf.Value {
	list := r.Info(key)
	if list.Len() == 1 {
		return list
	}
	return list.At(alt)
}

func text(value []byte) string { return strings.ToValidUTF8(string(value), "?") }

func count(value vcf.Value) *int64 { return known(value.Count()) }

func known(n opt.Value[int]) *int64 {
	if !n.Known {
		return nil
	}
	return new(int64(n.V))
}

// measure reads a number that cannot be negative. Some callers write -1 for unknown.
func measure(values ...vcf.Value) *float64 {
	for _, value := range values {
		if f := value.Float(); f.Known && f.V >= 0 {
			return &f.V
		}
	}
	return nil
}
