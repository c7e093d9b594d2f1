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

const SET_UP: &str = "jurors:array treasury:string";
const TASK: &str = "task_id:int";
const MILESTONE: &str = "task_id:int milestone_index:int";
const ANY_MILESTONE: &str = "task_id:int ?milestone_index:int";
const PROOF: &str = "task_id:int proof_url:string proof_text:string";
const MILESTONE_PROOF: &str = "task_id:int milestone_index:int proof_url:string proof_text:string";
const PROJECT_MILESTONE: &str = "project_id:int milestone_index:int";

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
    OpenCase = payable("open_case", "terms:dict ?reward:int"),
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
    FundTask = payable("fund_task", TASK),
    LeaveTask = write("leave_task", TASK),
    ClaimTask = payable("claim_task", TASK),
    ReleaseExpiredClaim = write("release_expired_claim", TASK),
    CancelTask = write("cancel_task", TASK),
    RegisterTeam = write("register_team", "task_id:int members:array splits:array"),
    TipWorker = payable("tip_worker", TASK),
    SubmitProof = write("submit_proof", PROOF),
    ResubmitProof = write("resubmit_proof", PROOF),
    EvaluateTask = write("evaluate_task", TASK),
    FinalizeTask = write("finalize_task", TASK),
    SubmitMilestoneProof = write("submit_milestone_proof", MILESTONE_PROOF),
    ResubmitMilestoneProof = write("resubmit_milestone_proof", MILESTONE_PROOF),
    EvaluateMilestone = write("evaluate_milestone", MILESTONE),
    FinalizeMilestone = write("finalize_milestone", MILESTONE),
    WithdrawSubmission = write("withdraw_submission", ANY_MILESTONE),
    EscalateSubmission = write("escalate_submission", "task_id:int grounds:string ?milestone_index:int"),
    ResetSubmission = write("reset_submission", ANY_MILESTONE),
    RefundSubmission = write("refund_submission", ANY_MILESTONE),
    ProposeSettlement = write("propose_settlement", "task_id:int payout_percent:any ?milestone_index:int"),
    AppealVerdict = payable("appeal_verdict", "task_id:int ?milestone_index:int ?grounds:string"),
    FlagEvaluation = payable("flag_evaluation", "task_id:int reason:string ?milestone_index:int ?direction:string"),
    CastJuryVote = write("cast_jury_vote", "task_id:int decision:any ?milestone_index:int ?reason:string"),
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
    GetVersion = view("get_version", "", "string"),
    GetOverview = view("get_overview", "", "dict"),
    GetCase = view("get_case", TASK, "dict"),
    GetSummaries = view("get_summaries", "?before:int ?limit:int ?status:string ?account:string", "dict"),
    GetChanges = view("get_changes", "since:int ?limit:int", "dict"),
    GetAccount = view("get_account", "address:string", "dict"),
    GetCredit = view("get_credit", "address:string", "int"),
    GetScores = view("get_scores", "address:string count:int", "array"),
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
