package analysis

// Brief names an analysis in a list of something else. SelectBrief and JoinBrief complete a query whose rows x have an analysis_id.
type Brief struct {
	Hash          string `json:"hash" db:"brief_hash"`
	SampleName    string `json:"sample_name" db:"brief_sample"`
	SampleType    string `json:"sample_type" db:"brief_type"`
	CaseLabel     string `json:"case_id" db:"brief_case"`
	AnnotationTag string `json:"annotation_tag" db:"brief_tag" doc:"Its current one"`
	AnalysisID    int64  `json:"-" db:"brief_id"`
	SiteID        int64  `json:"-" db:"brief_site"`
	// Refuses means that the case records a refusal of secondary findings.
	Refuses bool `json:"-" db:"brief_refuses"`
}

// The clauses that fill a Brief.
const (
	SelectBrief = ` a.hash AS brief_hash, s.name AS brief_sample, a.type AS brief_type, c.label AS brief_case, a.annotation_tag AS brief_tag,
		a.id AS brief_id, a.site_id AS brief_site, c.secondary_consent = 'refused' AS brief_refuses`
	JoinBrief = ` JOIN analyses a ON a.id = x.analysis_id JOIN samples s ON s.id = a.sample_id JOIN cases c ON c.id = a.case_id`
)
