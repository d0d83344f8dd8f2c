// The package's plain values. A move is a square such as "f5", or "pass". A score is the final
// margin in discs that the side to move can expect, and a time is in seconds.

export type Color = "black" | "white";

/** The tightest of the limits ends each search. Without any, Master takes a second. */
export interface EngineOptions {
  /** One of `levels()`, or a ladder such as "skill", whose rung `depth` chooses. The default is "master". */
  level?: string;
  depth?: number;
  nodes?: number;
  moveTime?: number;
  /** For all of the engine's moves in a game, or for a whole review. */
  gameTime?: number;
  /** The size of the hash table, from 1 to 1024. The default is 32. */
  hashMegabytes?: number;
  /** Makes the random choices of the book and of the weaker levels repeatable. */
  seed?: number | bigint;
  /** The default is true. */
  useBook?: boolean;
}

export interface CallOptions<Progress = DownloadProgress | SearchProgress> {
  /** Ends the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface DownloadProgress {
  stage: "download";
  /** The bytes that have arrived, of the total. */
  loaded: number;
  total: number;
}

export interface SearchProgress {
  stage: "search";
  nodes: number;
  time: number;
  /** The result of the deepest search that is complete. */
  best: Hint | null;
  /** In a review, the count of moves that have been judged. */
  reviewedMoves: number;
}

/** A move with its score, and the play that should follow. */
export interface Hint {
  /** It is null if the game is over. */
  move: string | null;
  score: number;
  /** The mean absolute error to be expected of the score: 0 for a proof, and null if unknown. */
  error: number | null;
  line: string[];
  depth: number;
  /** Whether the score is proven. */
  exact: boolean;
}

export interface BookMove {
  move: string;
  score: number;
  line: string[];
  games: number;
  leavesBook: boolean;
  /** Whence the score comes, which is always "embedded" here. */
  source: string;
}

/** The judgement of one move. Scores are for the side that made it. */
export interface MoveReview {
  /** The move's place in `Game.moves`. */
  index: number;
  color: Color;
  move: string;
  score: number;
  best: string;
  bestScore: number;
  loss: number;
  /** The greater error of the two scores. */
  error: number | null;
  /** Whether both scores are proven. */
  exact: boolean;
  /** Whether the move was chosen, and loses 2 discs or more, and more than the error. */
  mistake: boolean;
  /** The best move and the play that should follow it. */
  line: string[];
}

/** A move that costs little, and after which most tournament players go wrong. */
export interface Trap {
  move: string;
  cost: number;
  probability: number;
  usualReply: string;
  replyLoss: number;
  bestReply: string;
}

/** A reviewed move, beside what tournament players would do in its place. */
export interface PeoplesView {
  review: MoveReview;
  probability: number;
  verdict: string | null;
  traps: Trap[];
}

/** A game's moves and what mattered. The first `given` moves are nobody's mistakes. */
export interface GameReview {
  moves: MoveReview[];
  given: number;
  worstMoves: MoveReview[];
  decidingMove: MoveReview | null;
  people: PeoplesView[];
}

/** The games in which one move was played. Results are for the side that made it. */
export interface MoveTally {
  move: string;
  games: number;
  wins: number;
  draws: number;
  losses: number;
  meanDiscLead: number | null;
}
