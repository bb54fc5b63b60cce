package content

import (
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/platform/problem"
)

// longGeneList is the most genes that a report should name.
const longGeneList = 100

// Obstacles returns why the data may not be signed or frozen as it stands.
func (d *Data) Obstacles() []*problem.Problem {
	found := []*problem.Problem{}
	add := func(when bool, p *problem.Problem) {
		if when {
			found = append(found, p)
		}
	}
	large, _ := d.findings()
	add(d.Identity != nil && d.Identity.Open, problem.Conflict("identity_gate_error",
		"A sample's identity is in doubt. Correct the cause, or override the check with a reason."))
	add(d.Identity != nil && d.Identity.Pending, problem.Conflict("multisample_pending_error", "A multisample analysis of this case has not finished. Wait for it."))
	add(len(d.Secondary)+d.WithheldEvents > 0 && !d.ConsentGiven(),
		problem.Conflict("secondary_consent_error", "Secondary findings are reported only if the case records consent to them."))
	for _, f := range slices.Concat(d.Variants, d.Secondary, d.Incidental, large) {
		add(!f.Confirmed, problem.Conflict("class_unconfirmed_error",
			"The class of %s has changed since it was marked. Confirm it for this case by marking it again.", f.Name()).With("variant", f.Name()))
		add(f.checked("not_confirmed") && !f.checked("confirmed"), problem.Conflict("finding_refuted_error",
			"A check did not confirm %s. Take its mark away, or correct the evaluation.", f.Name()).With("variant", f.Name()))
	}
	for _, list := range []struct {
		component string
		length    int
	}{
		{Variants, len(d.Variants)},
		{SecondaryFindings, len(d.Secondary)},
		{IncidentalFindings, len(d.Incidental)},
		{CopyNumber, len(d.CNVs)},
		{StructuralVariants, len(d.Structural)},
	} {
		add(list.length > 0 && !d.Shows(list.component), problem.Conflict("findings_hidden_error",
			"Marked variants belong in the section %s, which is not shown. Show it, or take their marks away.", list.component).With("section", list.component))
	}
	add(d.Kind == KindNegative && d.HasPrimary(),
		problem.Conflict("negative_with_findings_error", "A negative report cannot have primary findings. Take their marks away, or report them."))
	add(d.Kind == KindFailed && d.FailureReason == "", problem.Conflict("failure_reason_error", "Say why the test failed."))
	add(d.Amendment != nil && d.Amendment.Reason == "" && slices.ContainsFunc(d.Amendment.Differences, Difference.Clinical),
		problem.Conflict("replacement_reason_error", "This version replaces one with other findings. Give the reason, in the header's section."))
	return found
}

// doubts returns what speaks against a call.
func (f *Finding) doubts() (found []*problem.Problem) {
	add := func(when bool, p *problem.Problem) {
		if when {
			found = append(found, p.With("variant", f.Name()))
		}
	}
	add(f.Artefact, problem.Conflict("finding_artefact", "The site has labelled %s as an artefact.", f.Name()))
	add(f.checked("not_confirmed") && f.checked("confirmed"), problem.Conflict("checks_disagree", "The checks of %s disagree.", f.Name()))
	add(f.checked("requested"), problem.Conflict("check_pending", "A check of %s is still open.", f.Name()))
	add(f.Doubtful(), problem.Conflict("finding_doubtful", "The call of %s has low confidence, and nothing has confirmed it.", f.Name()))
	add(f.ByFraction != "", problem.Conflict("finding_zygosity", "The allele fraction of %s shows another zygosity than the caller's. Both are printed.", f.Name()))
	return found
}

// HasPrimary reports whether a primary finding of any size is marked.
func (d *Data) HasPrimary() bool {
	_, primary := d.findings()
	return len(d.Variants)+primary > 0
}

var uncalledWarnings = map[string]*problem.Problem{
	NoIndels:          problem.Conflict("indels_uncalled", "The sample has no insertion or deletion, so the report says that they were not assessed. Check that its file is complete."),
	NoSNVs:            problem.Conflict("snvs_uncalled", "The sample has no single-base change, so the report says that they were not assessed. Check that its file is complete."),
	OnlyTargeted:      problem.Conflict("untargeted_uncalled", "The sample has only the calls of targeted callers, which cover a few genes. The report says so."),
	OnlyMitochondrial: problem.Conflict("nuclear_uncalled", "All of the sample's calls are mitochondrial. The report says that nothing else was assessed."),
	NoneInSet:         problem.Conflict("geneset_uncalled", "None of the sample's calls lies in its gene set. Check that its file covers those genes. The report says so."),
}

// sampleWarnings returns what bears on the whole result.
func (d *Data) sampleWarnings() []*problem.Problem {
	found := []*problem.Problem{}
	if failed := d.Quality.FailedLimits(words.In(d.Lang)); failed != "" && d.Kind != KindFailed {
		found = append(found, problem.Conflict("quality_limits_failed", "The sample did not meet these quality limits: %s. The report says so.", failed).With("failed", failed))
	}
	if d.Analysis.PartialSequence && d.Kind != KindFailed {
		found = append(found, problem.Conflict("aligned_to_part", "The reads were aligned to a part of the genome only, so calls may be false. The report says so."))
	}
	for _, lack := range d.uncalled() {
		if warning := uncalledWarnings[lack]; warning != nil {
			found = append(found, warning)
		}
	}
	if d.KnowledgeDate != "" && d.TumourType == "" {
		found = append(found, problem.Conflict("tumour_type_missing", "The case has no tumour type, so nearly all evidence counts as that of another tumour."))
	}
	if d.Kind == KindNegative && d.ImportSummary.Variants == 0 {
		found = append(found, problem.Conflict("negative_without_calls", "The sample has no calls at all. Make sure that the test did not fail."))
	}
	if d.Kind == KindNegative && d.Dropouts > 0 {
		found = append(found, problem.Conflict("negative_with_dropouts", "Hotspots and amplicons that could not be assessed: %d. The report says so.", d.Dropouts).With("number", d.Dropouts))
	}
	if d.Depth != nil && d.Depth.Unreliable {
		found = append(found, problem.Conflict("cnv_unreliable", "The copy number that was called from this sample's depth is unreliable. The report says so."))
	}
	return found
}

// Warnings returns what a person should look at before the report is issued, first what bears on the whole result.
func (d *Data) Warnings() []*problem.Problem {
	found := d.sampleWarnings()
	large, _ := d.findings()
	for _, f := range slices.Concat(d.Findings(), large) {
		found = append(found, f.doubts()...)
		if f.CaseEvidence != nil && f.CaseEvidence.Differs {
			reported := strings.Replace(GuidelineClass(f.Pathogenicity), "none", "–", 1)
			found = append(found, problem.Conflict("case_evidence_differs", "%s is reported as %s, but the evidence saved for this case gives %s.",
				f.Name(), reported, f.CaseEvidence.Class).With("variant", f.Name()).With("reported", reported).With("class", f.CaseEvidence.Class))
		}
		if side, classified := acmg.ClinVarSide(f.ClinVar); classified && f.ClassOrigin == "computed" && !d.Oncogenicity && (side > 0) != (acmg.ParseClass(f.Pathogenicity).Side() > 0) {
			found = append(found, problem.Conflict("clinvar_disagrees",
				"%s is reported in its computed class, with which ClinVar disagrees. Give it the site's class.", f.Name()).With("variant", f.Name()))
		}
		if f.Outdated {
			found = append(found, problem.Conflict("interpretation_outdated",
				"The evidence on %s, or the language, has changed since its interpretation was edited.", f.Name()).With("variant", f.Name()))
		}
		if f.Pathogenicity == "" {
			found = append(found, problem.Conflict("variant_unclassified", "%s has no class, and is printed as not classified.", f.Name()).With("variant", f.Name()))
		}
	}
	if d.Amendment != nil && d.Amendment.Reason == "" {
		found = append(found, problem.Conflict("replaces_version", "Issuing this version supersedes version %d.", d.Amendment.Replaces).With("number", d.Amendment.Replaces))
	}
	if min(len(d.GeneSet.Genes), d.GeneListCount) > longGeneList {
		found = append(found, problem.Conflict("long_gene_list", "A list of more than %d genes makes a report hard to read.", longGeneList).With("limit", longGeneList))
	}
	if d.Unprintable != "" {
		found = append(found, problem.Conflict("unprintable_characters",
			"The report's typeface cannot print these characters, and will show each as a box: %s", d.Unprintable).With("characters", d.Unprintable))
	}
	return found
}
