package format

// Spec is a pointer to one of the thirteen structs below.
type Spec interface{ spec() }

// AI asks a model.
type AI struct {
	Prompt       Template `key:"prompt,required" doc:"What the model is asked."`
	System       Template `key:"system" doc:"The system prompt."`
	Model        Model    `key:"model" doc:"haiku, sonnet, opus or an API id."`
	OutputSchema *Schema  `key:"output_schema" doc:"A JSON Schema that the output must fit. Without it the output is text."`
	MaxTokens    int      `key:"max_tokens,positive" doc:"The longest reply, in tokens."`

	// Choices are the transitions that the model picks from; nil if it is only done.
	Choices []string
}

// Shell runs a command.
type Shell struct {
	Run        Command         `key:"run,required" doc:"A script for sh -c, or a list of arguments, which may hold expressions."`
	Cwd        Template        `key:"cwd,strict" doc:"Where it runs, relative to the run's directory."`
	Env        Named[Template] `key:"env" doc:"Variables to add. This is how data reaches a script."`
	Stdin      Template        `key:"stdin" doc:"Its standard input."`
	Idempotent bool            `key:"idempotent" doc:"Whether it may be repeated after a crash without asking."`
}

// Command has a Script or Args.
type Command struct {
	Script string
	Args   []Template
}

// Set computes a value.
type Set struct {
	Value Value `key:"value,required" doc:"The output: any YAML, whose strings may hold expressions."`
}

// Branch goes to the first case that is true, or else takes done.
type Branch struct {
	Cases []Case `key:"cases,required" doc:"Tried in order. If none is true, next is taken."`
}

// Case is one way out of a branch.
type Case struct {
	When Expr   `key:"when,required" doc:"An expression that is true or false."`
	To   string `key:"to,required" doc:"The state to go to."`
}

// Human waits for a person.
type Human struct {
	Prompt Template `key:"prompt,required" doc:"What the person is asked."`
	// Choices is always filled in: a state's are its transitions, less the engine's own.
	Choices []string `key:"choices" doc:"The answers, inside a map or parallel. A state's are its transitions."`
}

// Consensus has several models vote.
type Consensus struct {
	Prompt Template `key:"prompt,required" doc:"What is put to the vote."`
	Model  Model    `key:"model" doc:"The model of the voters that name none."`
	Voters Voters   `key:"voters,required" doc:"A count, or a list of voters."`
	Quorum Quorum   `key:"quorum" doc:"The votes that decide: majority (the default), unanimous or a number."`
	// Choices is always filled in, as a Human's is.
	Choices []string `key:"choices" doc:"What may be voted for, inside a map or parallel. A state's are its transitions."`
}

// Voters has one entry for each vote, also if the file gives a count.
type Voters []Voter

// Voter is one vote of a consensus.
type Voter struct {
	Name   string   `key:"name" doc:"Shown with the vote."`
	Model  Model    `key:"model" doc:"haiku, sonnet, opus or an API id."`
	System Template `key:"system" doc:"The voter's point of view."`
}

// Quorum is the number of votes that decide, whichever way the file says it.
type Quorum int

// Map runs a node for each item of a list.
type Map struct {
	Over        Expr    `key:"over,required" doc:"An expression that gives a list."`
	Node        *Node   `key:"node,required" doc:"Runs for each item, with item and index in scope."`
	Concurrency int     `key:"concurrency,positive" doc:"How many items run at once. Default 4."`
	OnError     OnError `key:"on_error" enum:"fail,continue" doc:"Whether a failed item fails the map (the default)."`
}

// OnError is what a fan-out does when one part fails.
type OnError string

const (
	Fail     OnError = "fail"
	Continue OnError = "continue"
)

// Parallel runs several nodes at once.
type Parallel struct {
	Nodes   Named[*Node] `key:"nodes,required" doc:"The nodes, by name."`
	OnError OnError      `key:"on_error" enum:"fail,continue" doc:"Whether a failed node fails them all (the default)."`
}

// RoundRobin has models speak in turn.
type RoundRobin struct {
	Prompt       Template      `key:"prompt,required" doc:"What they discuss."`
	Model        Model         `key:"model" doc:"The model of the participants that name none."`
	Participants []Participant `key:"participants,required" doc:"Who speaks, in order."`
	Rounds       int           `key:"rounds,positive" doc:"How often each speaks. Default 1."`
}

// Participant is one voice of a round robin.
type Participant struct {
	Name   string   `key:"name,required" doc:"What the others call it."`
	System Template `key:"system" doc:"Its point of view."`
	Model  Model    `key:"model" doc:"haiku, sonnet, opus or an API id."`
}

// Call is the node of type workflow: it runs another.
type Call struct {
	Workflow string       `key:"workflow,required" doc:"An id, or a path relative to this file."`
	Inputs   Named[Value] `key:"inputs" doc:"The child's inputs."`

	Child *Workflow
}

// Agent prompts a coding agent in a Roost tab.
type Agent struct {
	Agent    Template   `key:"agent,strict" doc:"claude (the default), codex or opencode."`
	Prompt   Template   `key:"prompt,required" doc:"What the agent is told."`
	Model    Template   `key:"model" doc:"Passed to the agent as its model."`
	Args     []Template `key:"args,strict" doc:"More arguments for the agent's command line."`
	Worktree Template   `key:"worktree,strict" doc:"The name of a new task, in whose checkout it works."`
	Task     Template   `key:"task,strict" doc:"An existing task to join."`
}

// Task acts on a Roost task.
type Task struct {
	Action string   `key:"action,required" enum:"diff,merge,discard" doc:"What to do with the task."`
	Task   Template `key:"task,required,strict" doc:"The task, as an agent node's output names it."`
	Commit Template `key:"commit" doc:"A message with which to commit uncommitted work first."`
}

// End ends the run.
type End struct {
	Status string `key:"status" enum:"completed,failed" doc:"How the run ends. Default completed."`
	Output Value  `key:"output" doc:"The run's output: any YAML, whose strings may hold expressions."`
}

func (*AI) spec()         {}
func (*Shell) spec()      {}
func (*Set) spec()        {}
func (*Branch) spec()     {}
func (*Human) spec()      {}
func (*Consensus) spec()  {}
func (*Map) spec()        {}
func (*Parallel) spec()   {}
func (*RoundRobin) spec() {}
func (*Call) spec()       {}
func (*Agent) spec()      {}
func (*Task) spec()       {}
func (*End) spec()        {}
