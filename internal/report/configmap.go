package report

// ConfigMapKey is the entry of binaryData in which a Job leaves its encoded report.
const ConfigMapKey = "report.json.gz"
