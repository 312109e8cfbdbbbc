package flow

import "slices"

// FailedCheck is the column of a quarantine table that names the check that a row has failed.
const FailedCheck = "failed_check"

// Quarantines reports whether a table is for the rows that fail checks.
func (l Load) Quarantines() bool {
	return slices.ContainsFunc(l.Outputs, func(output Output) bool { return output.Name == FailedCheck })
}
