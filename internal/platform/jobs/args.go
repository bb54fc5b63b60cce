package jobs

// Job arguments hold ids only, so that a person can be erased. Their kinds and JSON names are stored.

// Annotate turns an analysis's calls into the variant files of one annotation tag.
type Annotate struct {
	SiteID       int64  `json:"site_id"`
	AnalysisHash string `json:"analysis_hash"`
	Tag          string `json:"tag"`
}

// Kind implements river.JobArgs.
func (Annotate) Kind() string { return "annotate" }
