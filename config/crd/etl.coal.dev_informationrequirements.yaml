---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: informationrequirements.etl.coal.dev
spec:
  group: etl.coal.dev
  names:
    categories:
    - coal
    kind: InformationRequirement
    listKind: InformationRequirementList
    plural: informationrequirements
    shortNames:
    - ir
    singular: informationrequirement
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.designRef.name
      name: Design
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.table
      name: Table
      type: string
    - jsonPath: .status.operations
      name: Operations
      type: integer
    - jsonPath: .status.reused
      name: Reused
      type: integer
    - jsonPath: .status.published.rows
      name: Rows
      type: integer
    - jsonPath: .status.lastRun.finishTime
      name: Last run
      type: date
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: InformationRequirement asks an EtlDesign for one table.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: InformationRequirementSpec defines a table, in the dimensional
              form, in SQL or as a flow.
            properties:
              designRef:
                description: DesignRef is the design that loads the table.
                properties:
                  name:
                    description: Name is the design's name.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              dimensions:
                description: Dimensions are what the fact's rows are grouped by.
                items:
                  description: NamedExpression is a column of the table and the SQL
                    expression that computes it.
                  properties:
                    expression:
                      description: 'Expression writes each column with the foreign
                        keys that lead to it from the fact: supplier.nation.n_name.'
                      minLength: 1
                      type: string
                    name:
                      description: Name is the column's name.
                      maxLength: 63
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                maxItems: 1600
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              fact:
                description: Fact is the source, or the warehouse.TABLE, whose rows
                  are measured. It selects the dimensional form.
                maxLength: 73
                minLength: 1
                type: string
              filters:
                description: Filters are conditions that a row of the fact must all
                  meet.
                items:
                  minLength: 1
                  type: string
                maxItems: 256
                type: array
                x-kubernetes-list-type: atomic
              flow:
                description: Flow is a list of ETL steps. Each reads the one before
                  it unless it names inputs, and the last loads the target.
                items:
                  description: Step is one activity of a flow.
                  properties:
                    name:
                      description: Name is what other steps, and messages, call the
                        step.
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 256
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              measures:
                description: Measures are aggregates over the fact's rows. They come
                  after the dimensions in the table.
                items:
                  description: NamedExpression is a column of the table and the SQL
                    expression that computes it.
                  properties:
                    expression:
                      description: 'Expression writes each column with the foreign
                        keys that lead to it from the fact: supplier.nation.n_name.'
                      minLength: 1
                      type: string
                    name:
                      description: Name is the column's name.
                      maxLength: 63
                      minLength: 1
                      type: string
                  required:
                  - expression
                  - name
                  type: object
                maxItems: 1600
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              redundancy:
                description: Redundancy is how many times the table is computed, by
                  replicas that share no work. A majority must agree.
                enum:
                - 1
                - 3
                - 5
                format: int32
                type: integer
              sql:
                description: |-
                  SQL is one SELECT in PostgreSQL's dialect over the names of the design's sources. Another requirement's
                  table is warehouse.TABLE.
                minLength: 1
                type: string
              target:
                default: {}
                description: Target is the table in the design's warehouse.
                properties:
                  adopt:
                    description: Adopt takes over an existing table that has no owner.
                    type: boolean
                  fullRefresh:
                    description: |-
                      FullRefresh is any text, such as a date. Each new value makes the next run discard the table's rows, and load
                      it from the start.
                    maxLength: 256
                    type: string
                  keys:
                    description: Keys are the columns that identify a row, for the
                      modes Merge and History.
                    items:
                      maxLength: 63
                      type: string
                    maxItems: 32
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  mode:
                    default: Replace
                    description: Mode is how a run's result enters the table. Ephemeral
                      makes no table, only a name for others to read.
                    enum:
                    - Replace
                    - Append
                    - Merge
                    - History
                    - Ephemeral
                    type: string
                  table:
                    description: Table is the table's name. The default is the requirement's
                      name with - as _.
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                    - message: 'a table''s name has no dots: its schema is the warehouse
                        connection''s'
                      rule: '!self.contains(''.'')'
                  watermark:
                    description: Watermark makes Append and Merge read only what is
                      newer than the table holds.
                    properties:
                      column:
                        description: Column is a date, a timestamp, an integer or
                          a numeric of the result.
                        maxLength: 63
                        minLength: 1
                        type: string
                      lookback:
                        anyOf:
                        - type: integer
                        - type: string
                        description: |-
                          Lookback is how far behind that value to start, to catch rows that came late: an interval such as "2 hours",
                          or a number for a column of numbers.
                        x-kubernetes-int-or-string: true
                    required:
                    - column
                    type: object
                type: object
                x-kubernetes-validations:
                - message: the modes Merge and History need keys, and no other mode
                    takes them
                  rule: (has(self.mode) && self.mode in ['Merge', 'History']) == has(self.keys)
                - message: a watermark needs the mode Append or Merge
                  rule: '!has(self.watermark) || has(self.mode) && self.mode in [''Append'',
                    ''Merge'']'
            required:
            - designRef
            type: object
            x-kubernetes-validations:
            - message: a requirement needs exactly one of sql, fact and flow
              rule: '[has(self.sql), has(self.fact), has(self.flow)].exists_one(given,
                given)'
            - message: measures, dimensions and filters need a fact
              rule: has(self.fact) || !(has(self.measures) || has(self.dimensions)
                || has(self.filters))
            - message: a fact needs at least one measure or dimension
              rule: '!has(self.fact) || (has(self.measures) && size(self.measures)
                > 0) || (has(self.dimensions) && size(self.dimensions) > 0)'
          status:
            default:
              observedGeneration: -1
            description: InformationRequirementStatus is what the operator has made
              of a requirement.
            properties:
              conditions:
                description: Conditions are Ready, Reconciling and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastRun:
                description: LastRun is the latest finished run that tried to load
                  the table.
                properties:
                  error:
                    description: Error is the cause, if the table was not published.
                    type: string
                  fingerprint:
                    description: |-
                      Fingerprint identifies what was loaded. The table is loaded again when the requirement's differs. It is
                      emptied once the table may hold something else.
                    type: string
                  finishTime:
                    description: FinishTime is when the run ended.
                    format: date-time
                    type: string
                  job:
                    description: Job made the attempt.
                    type: string
                required:
                - fingerprint
                - finishTime
                - job
                type: object
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              operations:
                description: Operations is the number of operations in the requirement's
                  flow.
                type: integer
              published:
                description: Published describes the last good table. A failed run
                  leaves it as it was.
                properties:
                  rows:
                    description: Rows is the number of rows published.
                    format: int64
                    type: integer
                  time:
                    description: Time is when the run ended.
                    format: date-time
                    type: string
                required:
                - rows
                - time
                type: object
              reused:
                description: Reused is how many of them the design already had.
                type: integer
              table:
                description: Table is the table that the requirement loads.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
