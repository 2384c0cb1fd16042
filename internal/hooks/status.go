package hooks

// Status is an agent's state, as its own files tell it.
type Status struct {
	Name    string `json:"agent"`
	Present bool   `json:"present"`
	// Wired is the version of the entries on disk.
	Wired         *int     `json:"wired"`
	EntriesOnDisk bool     `json:"entries_on_disk"`
	UpToDate      bool     `json:"up_to_date"`
	Noticed       bool     `json:"noticed"`
	Allowed       bool     `json:"allowed"`
	Files         []string `json:"files"`
	// Skipped is why the files of an installed agent cannot be edited.
	Skipped  *string  `json:"skipped"`
	Warnings []string `json:"warnings"`

	Agent    Agent    `json:"-"`
	Findings Findings `json:"-"`
}

// Status looks at every agent, and changes nothing.
func (in *Installer) Status() (statuses []Status) {
	all, consent := readRecords(in.recordPath()), in.Consent()
	for _, a := range in.Agents {
		r := all.of(a)
		p, err := a.planWiring(&r)
		s := Status{
			Name: a.Name, Present: a.Present(), EntriesOnDisk: p.Entries > 0, Noticed: r.Noticed, Allowed: consent.Allows(a.Name),
			Files: a.Files, Warnings: a.warnings(p.Findings), Agent: a, Findings: p.Findings,
		}
		if s.EntriesOnDisk {
			s.Wired, s.UpToDate = &p.Version, err == nil && len(p.edits) == 0
		}
		if err != nil && s.Present {
			s.Skipped = new(err.Error())
		}
		statuses = append(statuses, s)
	}
	return statuses
}
