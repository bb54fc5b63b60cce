package example

import (
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
)

func somatic(d *content.Data, w words.Words, t texts) {
	describe(d, w, t, "002", 56, t["somatic.reason"])
	d.PatientInfo[slices.IndexFunc(d.PatientInfo, func(e content.PatientEntry) bool { return e.Field == "cancer_name" })].Value = new(t["somatic.cancer"])
	d.Analysis.GeneSet, d.Summary, d.RuleSet, d.RulesVersion = "VCF GENE SET", t["somatic.summary"], "", 0
	d.Analysis.Parameters.MinimumPercent = ingest.DefaultThresholds(true).MinimumPercent
	d.ImportSummary = ingest.Summary{Caller: "mutect2", RecordsRead: 100, RecordsKept: 100, Variants: 100}
	d.Variants, d.Oncogenicity = tumourVariants(), true
	d.Genes, d.Drugs = map[string]string{"BRAF": t["gene.BRAF"], "EGFR": t["gene.EGFR"]}, map[string]string{}
	for key, text := range t {
		if drug, isDrug := strings.CutPrefix(key, "drug."); isDrug {
			d.Drugs[drug] = text
		}
	}
	d.Biomarkers = []content.Biomarker{
		{Name: "TMB", Level: "high"}, {Name: "MSI", Level: "stable"}, {Name: "PD-L1", Level: "positive"}, {ID: 1, Name: "HER2", Level: "negative", User: true},
	}
	d.AlterationCounts = &content.AlterationCounts{Total: 3, Sensitive: 2, Resistance: 1, Actionable: 2, Percent: 40}
	d.Analysed, d.CNVsAssessed = &content.Analysed{Variants: 100, Fusions: 2, CNVs: 1, Biomarkers: 3}, true
	d.Scope.RNAFusions = true
	d.Alterations = alterations(t)
	d.Cite(load[[]content.Publication]("publications.json"))

	// T790M outweighs all of L858R's therapies but the first. Their trials are cited in the drugs' texts.
	l858r := &d.Alterations[1]
	for _, therapy := range l858r.L1[1:] {
		l858r.Overrule(therapy.Drug, "EGFR T790M")
		d.Drugs[therapy.Drug] += " " + d.Numbers(therapy.Citations)
	}
	l858r.L1 = l858r.L1[:1]
}

func tumourVariants() []content.Finding {
	egfr := func(class, coding, protein, change, exon string, position int, frequency *float64) content.Finding {
		return content.Finding{
			Pathogenicity: class, GeneSymbol: "EGFR", HGNC: "HGNC:3236", Transcript: "NM_005228.5", HGVSc: coding, HGVSp: protein,
			Position: content.Position{Position: position, Exon: exon}, NucleotideChange: change, MaxAlleleFrequency: frequency,
		}
	}
	silent := egfr("B", "c.2361G>A", "p.(Gln787=)", "G>A", "20/28", 55181370, new(0.524))
	silent.Consequence = []string{"synonymous_variant"}
	return []content.Finding{
		withReads(content.Finding{
			Pathogenicity: "P", GeneSymbol: "BRAF", HGNC: "HGNC:1097", Transcript: "NM_004333.6", HGVSc: "c.1799T>A", HGVSp: "p.(Val600Glu)",
			Position: content.Position{Position: 140753336, Exon: "15/18"}, NucleotideChange: "A>T", DBSNP: "rs113488022",
		}, 118, 540),
		withReads(egfr("P", "c.2573T>G", "p.(Leu858Arg)", "T>G", "21/28", 55191822, nil), 214, 612),
		withReads(egfr("P", "c.2369C>T", "p.(Thr790Met)", "C>T", "20/28", 55181378, nil), 71, 588),
		withReads(egfr("B", "c.1562G>A", "p.(Arg521Lys)", "G>A", "13/28", 55161562, new(0.2923)), 247, 503),
		withReads(silent, 301, 590),
	}
}

func alterations(t texts) []content.Alteration {
	with := func(drug string, citations ...string) content.Therapy {
		return content.Therapy{Drug: drug, Citations: citations}
	}
	return []content.Alteration{
		{
			Symbol: "BRAF", Alteration: "V600E", Tags: []string{"1", "3A", "3B"},
			L1:  []content.Therapy{with("Dabrafenib + Trametinib", "27283860", "28919011"), with("Encorafenib + Binimetinib", "37270692")},
			L3A: []content.Therapy{with("Vemurafenib", "31959346", "26287849")},
			L3B: map[string][]content.Therapy{
				t["melanoma"]: {
					with("Dabrafenib + Trametinib", "25399551"), with("Vemurafenib", "24508103"), with("Vemurafenib + Cobimetinib", "25265494"),
					with("Encorafenib + Binimetinib", "29573941"), with("Atezolizumab + Vemurafenib + Cobimetinib", "32534646"),
				},
				t["colorectal"]: {with("Encorafenib + Binimetinib + Cetuximab", "31566309")},
			},
		},
		{
			Symbol: "EGFR", Alteration: "L858R", Tags: []string{"1"},
			L1: []content.Therapy{
				with("Osimertinib", "29151359", "27959700", "30073261", "30257958", "29506987"),
				with("Gefitinib", "19692680", "20573926", "20022809"), with("Afatinib", "23816960", "22452895"),
			},
		},
		{Symbol: "EGFR", Alteration: "T790M", Tags: []string{"R1"}, R1: []content.Therapy{with("Gefitinib", "15728811", "15737014"), with("Afatinib")}},
	}
}
