package demo

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/genetics/inheritance"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/family"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/identity"
)

const pollEvery = 20 * time.Millisecond

// tour adds a case of each kind.
type tour struct {
	*Service
	caller identity.Caller
	world  *synthetic.World
}

// files write an upload's files, by their names.
type files map[string]func(out io.Writer, sample string) error

// add goes backwards through the guide's tour, because lists show the newest first.
func (t tour) add(ctx context.Context) error {
	for _, add := range []func(context.Context) error{t.reclassified, t.reported, t.negative, t.tumour, t.events, t.trio, t.reads} {
		if err := add(ctx); err != nil {
			return fmt.Errorf("making the demo: %w", err)
		}
	}
	return nil
}

func (t tour) trio(ctx context.Context) error {
	trio := synthetic.Trio{Child: "INVENTED-CHILD", Mother: "INVENTED-MOTHER", Father: "INVENTED-FATHER", Seed: 11, RecessiveGene: synthetic.RecessiveGene, DeNovoGene: 26}
	const parent = "Invented case. An unaffected parent of INVENTED-CHILD, who carries one of its two frameshifts in DEMO20."
	made, err := t.analyse(ctx, "Invented trio", upload.GermlineVCF,
		files{"joint.vcf.gz": func(out io.Writer, _ string) error { return t.world.WriteTrio(out, trio) }},
		t.person(trio.Child, "Invented child", "male", 4, trio.RecessiveGene,
			"Invented case. A trio: the two frameshifts in DEMO20 come one from each parent, and the change in DEMO26 is de novo. Look at the tab Multisample."),
		t.person(trio.Mother, "Invented mother", "female", 33, 0, parent), t.person(trio.Father, "Invented father", "male", 35, 0, parent))
	if err != nil {
		return err
	}
	request := family.Request{Name: "Invented_family"}
	for i, relation := range []inheritance.Relation{inheritance.Proband, inheritance.Mother, inheritance.Father} {
		request.Samples = append(request.Samples, family.NewMember{Hash: made[i].Hash, Relation: relation})
	}
	if _, err := t.Families.Create(ctx, t.caller, request); err != nil {
		return err
	}
	for ; ; time.Sleep(pollEvery) {
		if joined, err := t.Families.Of(ctx, made[0]); err != nil || joined[0].Status != family.Joining {
			return err
		}
	}
}

func (t tour) events(ctx context.Context) error {
	_, err := t.analyse(ctx, "Invented genome", upload.GermlineVCF,
		files{"small.vcf.gz": t.smallVariants(12, 0), "cnv.vcf.gz": t.world.WriteLoss, "sv.vcf.gz": t.world.WriteInversion, "repeats.vcf.gz": t.world.WriteRepeat},
		t.person("INVENTED-DELETION", "Invented person 4", "female", 9, synthetic.LostGene,
			"Invented case. No small variant explains it. Look at the loss of DEMO33 under Copy number, the inversion in DEMO58 under Structural, and DEMO64 under Repeats."))
	return err
}

func (t tour) tumour(ctx context.Context) error {
	c := t.person("INVENTED-TUMOUR", "Invented person 5", "female", 56, 0,
		"Invented case. Look at the therapies for the hotspot in DEMO101, the fusion DEMO103::DEMO104, the amplification of DEMO106, and the biomarkers. The drugs are invented too.")
	c.Details.CancerType, c.Details.TumourType, c.Details.MSI, c.Details.TMB = new("Invented carcinoma"), new(synthetic.TumourType), new("stable"), new(14.2)
	c.Details.Biomarkers = &[]person.Biomarker{{Name: "PD-L1", Level: "60%"}, {Name: "Purity", Level: "65%"}}
	_, err := t.analyse(ctx, "Invented tumour panel", upload.SomaticVCF,
		files{"small.vcf.gz": t.world.WriteTumour, "cnv.vcf.gz": t.world.WriteAmplification, "sv.vcf.gz": t.world.WriteFusion}, c)
	return err
}

func (t tour) negative(ctx context.Context) error {
	const suspected = 12
	write := func(out io.Writer, name string) error {
		return t.world.WriteGenomic(out, synthetic.Sample{Name: name, Seed: 13}, suspected)
	}
	_, err := t.analyse(ctx, "Invented negative case", upload.GermlineGVCF, files{"g.vcf.gz": write},
		t.person("INVENTED-NEGATIVE", "Invented person 6", "male", 17, suspected,
			"Invented case. The signs suggest DEMO12, and nothing is found. Look at its gap under Coverage, and then write a negative report."))
	return err
}

// reads adds a case only where the pipeline's tools are installed, and leaves it running for the visitor to watch.
func (t tour) reads(ctx context.Context) error {
	const gene, margin = 19, 150 // few fragments reach the ends of a locus
	if !t.Uploads.TakesReads() {
		return nil
	}
	var mates [2]bytes.Buffer
	library, targets := t.world.Library(synthetic.Sample{Seed: 16, DiseaseGene: gene}, 80, gene, gene+2, gene+3), []byte{}
	for _, r := range library.Regions {
		targets = fmt.Appendf(targets, "%s\t%d\t%d\n", r.Contig, r.Start+margin, r.End-margin)
	}
	panel, err := t.Kits.Add(ctx, t.caller, kit.NewKit{Name: "Invented panel", GenomeVersion: string(synthetic.Assembly), Targets: targets})
	if err = cmp.Or(err, library.Write(&mates[0], &mates[1])); err != nil {
		return err
	}
	c := t.person("INVENTED-READS", "Invented person 9", "male", 7, gene,
		"Invented case. A panel of three genes, from FASTQ. Open the frameshift in DEMO19 to see its reads, and look at Quality and Coverage.")
	_, err = t.submit(ctx, upload.Request{RunName: "Invented reads", AnalysisType: upload.Germline, Kit: panel.Slug}, map[string][]byte{
		c.SampleName + "_S1_L001_R1_001.fastq.gz": mates[0].Bytes(), c.SampleName + "_S1_L001_R2_001.fastq.gz": mates[1].Bytes(),
	}, c)
	return err
}

func (t tour) smallVariants(seed uint64, gene int) func(io.Writer, string) error {
	return func(out io.Writer, name string) error {
		return t.world.WriteSample(out, synthetic.Sample{Name: name, Seed: seed, DiseaseGene: gene})
	}
}

// person describes someone with the signs of a gene's disease. Gene 0 is none.
func (t tour) person(sample, name, sex string, age, gene int, reason string) analysis.Case {
	c := analysis.Case{SampleName: sample, Details: person.Changes{Name: &name, Sex: &sex, Age: &age, ReasonForApplication: &reason}}
	for _, sign := range pictureOf(t.world, gene).Phenotypes {
		if sign.Observed {
			c.Phenotypes = append(c.Phenotypes, sign.TermID)
		}
	}
	return c
}

// analyse uploads a run, and returns its finished analyses in the order of the cases.
func (t tour) analyse(ctx context.Context, run string, kind upload.Type, content files, cases ...analysis.Case) ([]*analysis.Analysis, error) {
	written := map[string][]byte{}
	for ending, write := range content {
		var file bytes.Buffer
		if err := write(&file, cases[0].SampleName); err != nil {
			return nil, err
		}
		written[cases[0].SampleName+"."+ending] = file.Bytes()
	}
	queued, err := t.submit(ctx, upload.Request{RunName: run, AnalysisType: kind}, written, cases...)
	made := make([]*analysis.Analysis, len(cases))
	for _, a := range queued {
		for i := 0; i < len(cases) && err == nil; i++ {
			if cases[i].SampleName == a.SampleName {
				made[i], err = t.await(ctx, a.Hash)
			}
		}
	}
	return made, err
}

func (t tour) submit(ctx context.Context, run upload.Request, content map[string][]byte, cases ...analysis.Case) ([]analysis.Analysis, error) {
	run.GenomeVersion = string(synthetic.Assembly)
	started, err := t.Uploads.Start(ctx, t.caller, run)
	if err != nil {
		return nil, err
	}
	for name, file := range content {
		if _, err := t.Uploads.Store(ctx, t.caller, started.ID, name, file); err != nil {
			return nil, err
		}
	}
	return t.Analyses.Submit(ctx, t.caller, started.ID, analysis.Submission{Cases: cases})
}

func (t tour) await(ctx context.Context, hash string) (*analysis.Analysis, error) {
	for ; ; time.Sleep(pollEvery) {
		a, err := t.Analyses.Get(ctx, t.caller, hash)
		switch {
		case err != nil || a.State == analysis.StateDone:
			return a, err
		case a.Status == analysis.Failed:
			return nil, fmt.Errorf("the analysis of %s failed: %w", a.SampleName, a.Failure)
		}
	}
}
