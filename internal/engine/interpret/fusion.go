package interpret

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/genetics/dosage"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/genetics/fusion"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
)

// Fused holds the fields of a fusion.
type Fused struct {
	FiveGene    string   `json:"five_prime_gene,omitempty" in:"fusion" doc:"The 5' partner"`
	FiveExon    *int     `json:"five_prime_exon,omitempty" in:"fusion" doc:"The last exon that it keeps"`
	FiveBreak   string   `json:"five_prime_breakpoint,omitempty" in:"fusion" doc:"The last base that it keeps"`
	ThreeGene   string   `json:"three_prime_gene,omitempty" in:"fusion" doc:"The 3' partner"`
	ThreeExon   *int     `json:"three_prime_exon,omitempty" in:"fusion" doc:"The first exon that it keeps"`
	ThreeBreak  string   `json:"three_prime_breakpoint,omitempty" in:"fusion" doc:"The first base that it keeps"`
	Frame       string   `json:"fusion_frame,omitempty" in:"fusion" enum:"in-frame,promoter,out-of-frame,stop-codon,antisense" doc:"promoter means that the 5' partner gives no coding base"`
	FrameSource string   `json:"frame_source,omitempty" in:"fusion" enum:"caller,gene_model" doc:"What tells the frame"`
	Standing    string   `json:"known_pair,omitempty" in:"fusion" enum:"curated_pair,curated_gene,seen_pair,novel" doc:"CIViC has the pair, or a partner's fusions; TCGA has the pair; or neither. Unknown in a release without them"`
	PerMillion  *float64 `json:"per_million,omitempty" in:"fusion" doc:"Fusion fragments per million of all"`
	Confidence  string   `json:"caller_confidence,omitempty" in:"fusion" enum:"high,medium,low" doc:"The caller's"`
}

// Partner is one side of a fusion. All but its gene and place are unknown where no transcript lies at the breakpoint.
type Partner struct {
	Gene       string   `json:"gene_symbol"`
	Chrom      string   `json:"chrom"`
	Pos        int      `json:"pos"`
	Strand     string   `json:"strand,omitempty"`
	Role       string   `json:"gene_role,omitempty" enum:"oncogene,suppressor,both"`
	Transcript string   `json:"transcript,omitempty"`
	Site       string   `json:"site,omitempty" enum:"exon_boundary,exon,intron"`
	Exon       int      `json:"exon,omitempty"`
	Exons      []int    `json:"exon_lengths,omitempty" doc:"From 5' to 3'"`
	Before     int      `json:"bases_before" doc:"The transcript's bases in front of the junction"`
	CodingFrom int      `json:"coding_from,omitempty" doc:"The transcript's first coding base"`
	CodingTo   int      `json:"coding_to,omitempty"`
	Domains    []Domain `json:"domains,omitempty"`

	model     *transcript.Transcript
	cut       fusion.Cut
	antisense bool
}

// Domain is a part of a partner's protein.
type Domain struct {
	Name  string `json:"name"`
	Start int    `json:"start" doc:"In residues"`
	End   int    `json:"end"`
	Kept  string `json:"kept" enum:"whole,part,none"`
}

// Arriba names the neighbours of a breakpoint between genes, each with its distance.
var distances = regexp.MustCompile(`\(\d+\)`)

// modelAt returns the transcript of a called partner, or nil.
func (in *Interpreter) modelAt(p event.Partner) *transcript.Transcript {
	contig, kept := genome.ParseContig(p.Chrom)
	if !kept {
		return nil
	}
	names := strings.Split(distances.ReplaceAllString(p.Gene, ""), ",")
	for _, g := range in.Genes(contig, dosage.Span{Start: int(p.Pos), End: int(p.Pos)}) {
		if slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(name, g.Transcript.Gene.Symbol) || in.symbol(name) == g.Symbol
		}) {
			return g.Transcript
		}
	}
	return nil
}

// symbol returns a gene's current one.
func (in *Interpreter) symbol(name string) string {
	if g, known := in.release.FindGene(name); known {
		return cmp.Or(in.release.Gene(g).Symbol, g.Symbol)
	}
	return name
}

func strandOf(t *transcript.Transcript) string {
	return map[bool]string{false: "+", true: "-"}[t.Minus]
}

func (in *Interpreter) partner(called event.Partner, t *transcript.Transcript, fivePrime bool) Partner {
	p := Partner{Gene: cmp.Or(in.symbol(called.Gene), "?"), Chrom: called.Chrom, Pos: int(called.Pos), Strand: called.Strand}
	if t != nil {
		p.Gene, p.antisense = cmp.Or(in.release.Gene(t.Gene).Symbol, t.Gene.Symbol), (p.Strand == "+" || p.Strand == "-") && p.Strand != strandOf(t)
	}
	if p.Role = string(in.release.Cancer().Gene(p.Gene).Role); t == nil || p.antisense {
		return p
	}
	l := transcript.NewLayout(t, in.release.Sequence)
	p.model, p.cut = t, fusion.CutAt(l, p.Pos, fivePrime)
	p.Transcript, p.Site, p.Exon, p.Before, p.CodingFrom, p.CodingTo = t.ID, string(p.cut.Site), p.cut.Exon, p.cut.Before, l.CodingBases.Start, l.CodingBases.End
	for _, exon := range l.Parts {
		p.Exons = append(p.Exons, l.Locate(exon.End).Base-l.Locate(exon.Start).Base+1)
	}
	for _, d := range in.release.Gene(t.Gene).Domains {
		if !slices.ContainsFunc(d.Transcripts, t.Has) {
			continue
		}
		kept, before := "part", 3*d.End <= p.cut.Coding
		if before || 3*(d.Start-1) >= p.cut.Coding {
			kept = map[bool]string{true: "whole", false: "none"}[before == fivePrime]
		}
		p.Domains = append(p.Domains, Domain{d.Name, d.Start, d.End, kept})
	}
	slices.SortStableFunc(p.Domains, func(a, b Domain) int { return a.Start - b.Start })
	return p
}

func (p *Partner) place() string { return fmt.Sprintf("%s:%d", p.Chrom, p.Pos) }

// key names the exon where the transcripts are spliced together, so that DNA and RNA give one fusion, and else the base.
func (p *Partner) key(inDNA bool) string {
	if p.model != nil && p.cut.Spliced(inDNA) {
		return fmt.Sprintf("%s e%d", transcript.Accession(p.Transcript), p.Exon)
	}
	return p.Gene + " " + p.place() + p.Strand
}

func (p *Partner) exon() *int {
	if p.model == nil {
		return nil
	}
	return new(p.Exon)
}

func (in *Interpreter) fused(form events.Form, call event.Fusion, fiveModel, threeModel *transcript.Transcript) *Event {
	five, three, inDNA := in.partner(call.FivePrime, fiveModel, true), in.partner(call.ThreePrime, threeModel, false), form == events.DNAFusion
	e := &Event{
		Form: form, ID: five.Gene + "::" + three.Gene, Hash: hashOf(in.release.Assembly, "fusion", five.key(inDNA), three.key(inDNA)),
		Chrom: five.Chrom, Start: five.Pos, Shape: shapeOf("", event.Place{Chrom: five.Chrom, Start: int64(five.Pos)}), Pairs: call.SpanningPairs, Reads: call.SplitReads,
		Fused: Fused{
			FiveGene: five.Gene, FiveExon: five.exon(), FiveBreak: five.place(), ThreeGene: three.Gene, ThreeExon: three.exon(), ThreeBreak: three.place(),
			PerMillion: call.PerMillion,
		},
		Detail: Detail{Partners: []Partner{five, three}},
	}
	if slices.Contains([]string{"high", "medium", "low"}, call.Confidence) {
		e.Confidence = call.Confidence
	}
	modelled := ""
	if five.model != nil && three.model != nil {
		e.ID, modelled = fmt.Sprintf("%s e%d::e%d", e.ID, five.Exon, three.Exon), fusion.Frame(five.cut, three.cut, inDNA)
	}
	// A caller has seen the bases, but has no word for a fusion that swaps a promoter.
	switch stated := slices.Contains([]string{fusion.InFrame, fusion.OutOfFrame, fusion.StopCodon}, call.Frame); {
	case stated && (call.Frame == fusion.InFrame || modelled != fusion.Promoter):
		e.Frame, e.FrameSource = call.Frame, "caller"
	case three.antisense:
		e.Frame, e.FrameSource = fusion.Antisense, "gene_model"
	case modelled != "":
		e.Frame, e.FrameSource = modelled, "gene_model"
	}
	if knowledge := in.release.Cancer(); knowledge.Date != "" {
		e.Standing = string(knowledge.FusionStanding(five.Gene, three.Gene))
	}
	// The gene to show is the 3' one, which a fusion usually activates, unless only the other is an oncogene.
	if e.Gene = three.Gene; five.Role == string(oncology.Oncogene) && three.Role != five.Role {
		e.Gene = five.Gene
	}
	for _, p := range e.Partners {
		in.addPartner(e, p)
	}
	return e
}

func (in *Interpreter) addPartner(e *Event, p Partner) {
	const farthest = 1_000_000 // an enhancer can act from so far
	e.Genes, e.GeneKeys = appendNew(e.Genes, p.Gene), append(e.GeneKeys, strings.ToUpper(p.Gene))
	if g, known := in.release.FindGene(p.Gene); known {
		e.GeneKeys = append(e.GeneKeys, g.HGNC)
	}
	if contig, kept := genome.ParseContig(p.Chrom); kept {
		e.flag("homology", in.release.InHomology(contig, p.Pos))
	}
	if p.model == nil {
		models := in.release.Transcripts(p.Gene)
		e.flag("gene_elsewhere", len(models) > 0 && !slices.ContainsFunc(models, func(t *transcript.Transcript) bool {
			return t.Contig.String() == p.Chrom && t.Bounds().Start-farthest <= p.Pos && p.Pos <= t.Bounds().End+farthest
		}))
	}
}

// fusions joins the calls that have one key. The first call is shown, and the others give what it lacks.
type fusions struct {
	all    []*Event
	byHash map[string]*Event
}

func (f *fusions) add(e *Event, call event.Fusion, filter string, quality *float64) *Event {
	support := Support{Caller: call.Caller, ID: e.FiveBreak + "::" + e.ThreeBreak, Filter: filter, Quality: quality, Pairs: call.SpanningPairs, Reads: call.SplitReads}
	first := f.byHash[e.Hash]
	if first == nil {
		first, f.byHash[e.Hash], f.all = e, e, append(f.all, e)
	}
	if first.FrameSource != "caller" && e.FrameSource == "caller" {
		first.Frame, first.FrameSource = e.Frame, e.FrameSource
	}
	first.PerMillion, first.Confidence = cmp.Or(first.PerMillion, e.PerMillion), cmp.Or(first.Confidence, e.Confidence)
	first.addCall(call, support)
	return first
}

// RNAFusions interprets fused transcripts.
func (in *Interpreter) RNAFusions(calls []event.Fusion) []*Event {
	found := fusions{byHash: map[string]*Event{}}
	for _, call := range calls {
		found.add(in.fused(events.Fusion, call, in.modelAt(call.FivePrime), in.modelAt(call.ThreePrime)), call, "", nil)
	}
	return found.all
}

// IsFusion reports whether the event is one, in DNA or in RNA.
func (e *Event) IsFusion() bool { return e.FiveGene != "" }

// FusionAlteration returns a fusion as evidence is matched with it.
func (e *Event) FusionAlteration() oncology.Alteration {
	return oncology.Alteration{
		Kind: oncology.Fusion, Name: "Fusion", Gene: e.FiveGene, Partner: e.ThreeGene, Exon: *cmp.Or(e.FiveExon, new(int)), PartnerExon: *cmp.Or(e.ThreeExon, new(int)),
		OutOfFrame: e.breaksFrame(),
	}
}

func (f *Fused) breaksFrame() bool {
	return f.Frame == fusion.OutOfFrame || f.Frame == fusion.StopCodon || f.Frame == fusion.Antisense
}

// compareFusions puts first a curated fusion that can make a protein, and then the better supported. Other events are equal.
func compareFusions(a, b *Event) int {
	if !a.IsFusion() {
		return 0
	}
	key := func(e *Event) []int {
		pair := e.Standing == string(oncology.CuratedPair)
		curated := pair || e.Standing == string(oncology.CuratedGene)
		return []int{
			number(curated), number(!e.breaksFrame()), number(e.Confidence != "low"), number(pair), number(e.Standing == string(oncology.SeenPair)),
			int(*cmp.Or(e.Reads, new(int64)) + *cmp.Or(e.Pairs, new(int64))),
		}
	}
	return slices.Compare(key(b), key(a))
}
