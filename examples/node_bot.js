// A bot in JavaScript, with no packages. Try: big2 eval "process:node examples/node_bot.js" --against greedy

const RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2"];
const rank = (card) => RANKS.indexOf(card.slice(0, -1));
const ofRank = (cards, wanted) => cards.filter((card) => rank(card) === wanted).length;

function choose({ hand, legal_moves, to_beat, cards_left, seat }) {
  // The moves come from the weakest to the strongest, with any pass last.
  const plays = legal_moves.filter((move) => move !== "pass").map((move) => move.split(" "));

  // Someone is nearly out: give them nothing easy.
  if (cards_left.some((left, other) => other !== seat && left <= 2)) return plays.at(-1);

  // Otherwise break up no pair or triple, except for five cards.
  const whole = plays.filter(
    (cards) => cards.length === 5 || cards.every((card) => ofRank(cards, rank(card)) === ofRank(hand, rank(card))),
  );
  if (to_beat) return whole[0] ?? (hand.length <= 5 ? plays[0] : ["pass"]);

  // Lead the lowest card, together with as many others as possible.
  const lowest = whole.filter((cards) => cards.includes(hand[0]));
  return lowest.sort((a, b) => b.length - a.length)[0] ?? whole[0] ?? plays[0];
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const request = JSON.parse(line);
    if (request.legal_moves) console.log(JSON.stringify({ id: request.id, move: choose(request).join(" ") }));
  });
