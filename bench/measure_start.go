package main

func coldStart() measurement {
	return measurement{
		name: "start", rounds: 9,
		rows: []row{{label: "Cold start to a prompt", unit: "ms", quantile: median, targets: []target{{4, []string{tmuxName}}}}},
		run:  func(r *rig) (samples, error) { return samples{{milliseconds(r.startup)}}, nil },
	}
}
