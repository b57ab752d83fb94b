// What the node sends, for the type checker only. Names are the Python side's.

/** A printed name, such as "10H" or "JK". */
type Card = string;
type Ask = { do: string; [fact: string]: unknown };
type Phrase = string | Record<string, string>;

/** A message with none of these is a pulse, which shows that the link is alive. */
interface Message {
  picture?: Picture;
  /** What happened since the last picture, with the cards spelled out. */
  news?: News[];
  refused?: string;
  /** A setup that was sent. Until this comes, its form stays open as it was typed. */
  accepted?: Setup;
  question?: Question;
  /** Why no more will come, in the language `lang`. */
  ended?: string;
  lang?: string;
}

interface News {
  kind: string;
  text: string;
}

/** Exactly one screen is present. */
interface Picture {
  lang: string;
  owner: boolean;
  lessons: { title: string; paragraphs: string[] }[];
  /** This computer's own player only: the phones that it serves. */
  phones?: Phone[];
  home?: Home;
  idle?: string;
  lobby?: Lobby;
  table?: Table;
  replay?: Replay;
}

/** Anything that is put to the player, with the request that each answer makes. */
interface Question {
  id: string;
  title: string;
  text: string;
  answers: { label: string; request: Ask; cards: Card[] }[];
  decline: string;
  grave: boolean;
  /** Whether it opens by itself. Otherwise it waits in a banner. */
  urgent: boolean;
}

interface Phone {
  id: number;
  seat: number | null;
  name: string;
  own: boolean;
  connected: boolean;
  /** Empty while a friend's phone is connected. */
  url: string;
  qr: string;
}

interface Home {
  name: string;
  nearby: Nearby[];
  searching: boolean;
  trouble: string;
  /** null until they have been read. */
  games: SavedGame[] | null;
  busy: string;
  notice: string;
  choices: Choices;
}

interface SavedGame {
  id: string;
  row: { date: string; players: string; variant: string; result: string };
  readable: boolean;
  resumable: boolean;
}

interface Nearby {
  id: string;
  names: string[];
  advert: { variant: string; seats: number; taken: number; started: boolean };
}

type HouseValue = string | number | boolean;
type House = Record<string, HouseValue>;

interface Choices {
  variants: Record<string, { seats: number[]; rounds: number | null; house: House }>;
  house: Record<string, { low: number; high: number } | { values: HouseValue[] }>;
  presets: Record<string, House>;
  levels: string[];
  rounds_max: number;
}

interface Setup {
  variant: string;
  seats: number;
  rounds: number | null;
  level: string;
  hints: boolean;
  /** Only what differs from the variant. */
  house: House;
}

interface Player {
  name: string;
  kind: "person" | "phone" | "bot" | "closed";
  /** A bot's level, or whose computer holds a phone's keys. */
  note: string;
}

interface Lobby {
  seat: number | null;
  name: string;
  status: string;
  hosting: boolean;
  players: ((Player & { ready: boolean; removable: boolean }) | null)[];
  teams: number[] | null;
  invitation: Invitation | null;
  setup: Setup;
  choices: Choices;
  notices: string[];
  chat: ChatLine[];
}

interface Invitation {
  code: string;
  addresses: string[];
}

interface ChatLine {
  number: number;
  seat: number;
  name: string;
  text: string;
}

interface Table {
  title: string;
  setup: Setup;
  board: Board;
  hand: Hand | null;
  prompt: string;
  your_turn: boolean;
  sheet: Sheet;
  summary: Summary | null;
  questions: Question[];
  proofs: { checked: number; dealing: boolean; notes: string[] };
  chat: ChatLine[];
  invitation: Invitation | null;
  autoplay: boolean;
  clock: { seconds: number; left: number | null };
}

interface Board {
  /** Differs for each deal. */
  deal: string;
  viewer: number | null;
  seats: Seat[];
  turn: number | null;
  minimum: number;
  melds: Meld[];
  fire: Card[];
  stock: number;
  turns: number;
  last: { seat: number; taken: Card | null } | null;
  /** A line for each of the latest turns. */
  story: { seat: number; text: string }[];
}

interface Seat extends Player {
  count: number;
  opened: boolean;
  score: number;
  /** Hareega's. */
  points: number | null;
  dealer: boolean;
  partner: boolean;
  missing: boolean;
}

interface Meld {
  cards: Card[];
  /** For each card, what it stands for if it is a joker. */
  stands_for: Card[][];
  owner: number;
  /** Laid in this turn, so it can still be undone. */
  fresh: boolean;
}

interface Hand {
  groups: { cards: Card[]; stands_for: Card[][]; points: number | null }[];
  ask: "draw" | "play" | null;
  question: string;
  drawn: Card | null;
  /** The total toward opening, until the player has opened. */
  opening: { points: number; minimum: number } | null;
  /** Every lay-off and swap that is legal now. */
  fits: { cards: Card[]; meld: number }[];
  can_lay: boolean;
  can_undo: boolean;
  hints: boolean;
}

interface Sheet {
  highest_wins: boolean;
  flipped: string;
  caption: string;
  rows: {
    scores: number[];
    totals: number[];
    winner: number | null;
    hand: boolean;
    burnt: number[];
  }[];
  totals: number[];
  teams: { seats: number[]; total: number }[];
  points: number[] | null;
  pot: number | null;
  leaders: number[];
  notes: string[];
}

interface Summary {
  id: string;
  title: string;
  text: string;
  hands: { seat: number; cards: (Card | null)[]; score: number }[];
  over: boolean;
  won: boolean;
  /** Games won this evening. */
  tally: { name: string; wins: number }[];
  again: { offered: boolean; agreed: boolean; text: string };
}

interface Replay {
  title: string;
  proofs: { state: "checking" | "checked" | "unsigned" | "refused"; text: string };
  /** What led to this position. */
  told: string;
  board: Board;
  hands: (Card | null)[][];
  sheet: Sheet;
  rounds: number;
  round: number;
  turn: number;
  turns: number;
  eyes: number | null;
  /** null until the review is done. */
  review: { marks: Mark[]; closeness: (number | null)[][] } | null;
}

interface Mark {
  hindsight: boolean;
  turn: number;
  seat: number;
  text: string;
}
