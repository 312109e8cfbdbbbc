package randomdesign

// has reports whether coal accepts a kind of SQL yet.
func has(feature string) bool {
	return map[string]bool{"subquery": false, "sets": false, "full": false, "window": false, "rollup": false}[feature]
}
