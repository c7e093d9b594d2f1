//! Every method, with its parameters. This table is the only place that spells a method's name: calls, dispatch,
//! the schema and the binding of arguments are all made from it.

use alloc::vec::Vec;

use calldata::{Call, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    View,
    Write,
    Payable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: &'static str,
    /// The schema's name for its type.
    pub kind: &'static str,
    pub optional: bool,
}

struct Entry {
    name: &'static str,
    access: Access,
    /// `name:type` for each parameter, with `?` before one that may be left out.
    signature: &'static str,
    returns: &'static str,
}

impl Method {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|method| method.name() == name)
    }

    /// Empty for the constructor.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    pub fn access(self) -> Access {
        self.entry().access
    }

    /// The schema's name for the type of the result.
    pub fn returns(self) -> &'static str {
        self.entry().returns
    }

    pub fn parameters(self) -> impl Iterator<Item = Parameter> {
        self.entry().signature.split_ascii_whitespace().map(|text| {
            let (name, kind) = normalize::text::head(text, ":");
            let optional = name.starts_with('?');
            Parameter { name: &name[usize::from(optional)..], kind, optional }
        })
    }

    /// A call of this method with positional arguments.
    pub fn call(self, args: Vec<Value>) -> Call {
        Call::new(self.name(), args)
    }

    fn entry(self) -> &'static Entry {
        &ENTRIES[self as usize]
    }
}

const fn view(name: &'static str, signature: &'static str, returns: &'static str) -> Entry {
    Entry { name, access: Access::View, signature, returns }
}

const fn write(name: &'static str, signature: &'static str) -> Entry {
    Entry { name, access: Access::Write, signature, returns: "any" }
}

const fn payable(name: &'static str, signature: &'static str) -> Entry {
    Entry { name, access: Access::Payable, signature, returns: "any" }
}

const SET_UP: &str = "jurors:array treasury:string ?predecessor:string";
const TASK: &str = "task_id:int";
const MILESTONE: &str = "task_id:int milestone_index:int";
const PROJECT_MILESTONE: &str = "project_id:int milestone_index:int";

/// The parameters of an action on a whole case or a milestone: its own, then the revision that its sender saw.
macro_rules! on_case {
    ($($own:literal)?) => {
        concat!("task_id:int ", $($own,)? " ?revision:int")
    };
}

macro_rules! on_entry {
    ($($own:literal)?) => {
        concat!("task_id:int ", $($own,)? " ?entry:int ?revision:int")
    };
}

macro_rules! methods {
    ($($variant:ident = $entry:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Method {
            $($variant,)*
            Constructor,
        }

        impl Method {
            /// Those that can be called by name, which is all but the constructor.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];
        }

        /// In the order of the variants.
        static ENTRIES: &[Entry] = &[$($entry,)* write("", SET_UP)];
    };
}

methods! {
    OpenCase = payable("open_case", "terms:dict ?reward:int ?roster_revision:int"),
    CreateTask = payable(
        "create_task",
        "title:string description:string acceptance_criteria:string evidence_type:string deadline:int \
         assigned_worker:string",
    ),
    CreateCase = payable(
        "create_case",
        "title:string description:string acceptance_criteria:string source_type:string source_url:string \
         evidence_type:string deadline:int assigned_worker:string max_revisions:int ?required_stake_percent:int",
    ),
    CreateMilestoneCase = payable(
        "create_milestone_case",
        "title:string description:string acceptance_criteria:string source_type:string source_url:string \
         evidence_type:string deadline:int assigned_worker:string max_revisions:int \
         milestone1_title:string milestone1_criteria:string milestone1_percent:int \
         milestone2_title:string milestone2_criteria:string milestone2_percent:int \
         milestone3_title:string milestone3_criteria:string milestone3_percent:int ?required_stake_percent:int",
    ),
    CreateProject = payable("create_project", "contractor:string milestone_allocations_json:string ?title:string"),
    FundTask = payable("fund_task", on_case!()),
    LeaveTask = write("leave_task", on_case!()),
    ClaimTask = payable("claim_task", on_case!()),
    DropClaim = write("drop_claim", on_case!()),
    ReleaseExpiredClaim = write("release_expired_claim", on_case!()),
    CancelTask = write("cancel_task", on_case!()),
    AmendTask = write("amend_task", on_case!("terms:dict")),
    ExtendDeadline = write("extend_deadline", on_case!("deadline:int")),
    ExtendMilestone = write("extend_milestone", on_case!("due:int ?milestone_index:int")),
    RegisterTeam = write("register_team", on_case!("members:array splits:array")),
    TipWorker = payable("tip_worker", on_case!()),
    SubmitProof = write("submit_proof", on_case!("proof_url:string proof_text:string")),
    ResubmitProof = write("resubmit_proof", on_entry!("proof_url:string proof_text:string")),
    EvaluateTask = write("evaluate_task", on_entry!()),
    FinalizeTask = write("finalize_task", on_entry!()),
    SubmitMilestoneProof = write(
        "submit_milestone_proof",
        on_case!("milestone_index:int proof_url:string proof_text:string"),
    ),
    ResubmitMilestoneProof = write(
        "resubmit_milestone_proof",
        on_entry!("milestone_index:int proof_url:string proof_text:string"),
    ),
    EvaluateMilestone = write("evaluate_milestone", on_entry!("milestone_index:int")),
    FinalizeMilestone = write("finalize_milestone", on_entry!("milestone_index:int")),
    RecordEntry = write("record_entry", on_entry!("?milestone_index:int")),
    WithdrawSubmission = write("withdraw_submission", on_entry!("?milestone_index:int")),
    EscalateSubmission = payable("escalate_submission", on_entry!("grounds:string ?milestone_index:int")),
    ResetSubmission = write("reset_submission", on_entry!("?milestone_index:int")),
    RefundSubmission = write("refund_submission", on_entry!("?milestone_index:int")),
    ProposeSettlement = write("propose_settlement", on_entry!("payout_percent:any ?milestone_index:int")),
    AwardEntry = write("award_entry", on_entry!("proof_url:string ?payout_percent:int ?milestone_index:int")),
    AppealVerdict = payable("appeal_verdict", on_entry!("?milestone_index:int ?grounds:string")),
    FlagEvaluation = payable("flag_evaluation", on_entry!("reason:string ?milestone_index:int ?direction:string")),
    AnswerHearing = write("answer_hearing", on_entry!("text:string ?milestone_index:int")),
    DrawJurors = write("draw_jurors", on_entry!("?milestone_index:int")),
    CastJuryVote = write("cast_jury_vote", on_entry!("decision:any ?milestone_index:int ?reason:string")),
    LinkAccount = write("link_account", "gist_url:string"),
    CarryScores = write("carry_scores", "address:string"),
    CarryLink = write("carry_link", "account_id:int"),
    SubmitMilestoneEvidence = write(
        "submit_milestone_evidence",
        "project_id:int milestone_index:int description:string evidence_url:string",
    ),
    ResetStuckMilestone = write("reset_stuck_milestone", PROJECT_MILESTONE),
    RefundStuckMilestone = write("refund_stuck_milestone", PROJECT_MILESTONE),
    Withdraw = write("withdraw", ""),
    Initialize = write("initialize", SET_UP),
    SetRoster = write("set_roster", "jurors:array"),
    SetTreasury = write("set_treasury", "treasury:string"),
    TransferOwnership = write("transfer_ownership", "owner:string"),
    Retire = write("retire", "successor:string"),
    GetVersion = view("get_version", "", "string"),
    GetOverview = view("get_overview", "", "dict"),
    GetCase = view("get_case", "task_id:int ?page:int", "dict"),
    GetLedger = view("get_ledger", "address:string ?start:int ?limit:int", "dict"),
    GetLink = view("get_link", "account_id:int ?alone:bool", "dict"),
    GetSummaries = view("get_summaries", "?before:int ?limit:int ?status:string ?account:string", "dict"),
    GetRows = view("get_rows", "before:int accounts:array", "bytes"),
    GetChanges = view("get_changes", "since:int ?limit:int", "dict"),
    GetAccount = view("get_account", "address:string ?alone:bool", "dict"),
    GetCredit = view("get_credit", "address:string", "int"),
    GetScores = view("get_scores", "address:string count:int ?alone:bool", "array"),
    GetLeaderboard = view("get_leaderboard", "", "array"),
    GetTaskCount = view("get_task_count", "", "int"),
    TaskExists = view("task_exists", TASK, "bool"),
    GetTask = view("get_task", TASK, "dict"),
    GetMilestone = view("get_milestone", MILESTONE, "dict"),
    GetEscrowSummary = view("get_escrow_summary", "", "dict"),
    GetReputation = view("get_reputation", "user:string", "dict"),
    GetTaskManifest = view("get_task_manifest", TASK, "dict"),
    GetProjectCount = view("get_project_count", "", "int"),
    GetProject = view("get_project", "project_id:int", "string"),
    GetRecentScores = view("get_recent_scores", "contractor:string count:int", "string"),
    GetScoreCount = view("get_score_count", "contractor:string", "int"),
}
