"""What `summarize_spending` can say."""

from paysupport.wording.catalogue import Wording


class SpendingWords(Wording):
    """A message whose name ends in `_in` or `_out` is about money in that direction."""

    category_out = "on {category}"
    category_in = "as {category}"
    merchant_out = "with {merchant}"
    merchant_in = "from {merchant}"
    merchant_unmatched = 'under the name "{merchant}"'
    excluding = "excluding {name}"
    another_name = "If your statement calls it something else, I can look for that."
    that_category = "that category"
    that_merchant = "that merchant"
    total_out = (
        "You spent {amount} {about} {period}, in {count} payment.",
        "You spent {amount} {about} {period}, in {count} payments averaging {average}.",
    )
    total_in = (
        "You received {amount} {about} {period}, in {count} payment.",
        "You received {amount} {about} {period}, in {count} payments averaging {average}.",
    )
    at_least = "at least {amount}"
    none_completed = "I found no completed payments {about} {period}."
    none_out = "I found no spending {about} {period}."
    none_in = "I found nothing received {about} {period}."
    before_records_out = "I can't tell what you spent {period}."
    before_records_in = "I can't tell what you received {period}."
    unknown_category = (
        'I can\'t tell: I found no transactions on this account that are categorized as "{category}". '
        "If you name a merchant, I can add up those payments instead."
    )
    more = "That is {difference} {share} more than the {amount} {period}."
    less = "That is {difference} {share} less than the {amount} {period}."
    same = "That is the same as {period}."
    none_to_compare = "I found none {period} to compare with."
    cannot_compare = "My records start on {date}, so I can't compare that with the total {period}."
    too_much_to_compare = "I can't compare that with the total {period}, as I could not read all of both."
    nothing_before = "There is no earlier period to compare that with."
    breakdown_out = "Here is what you spent {about} {period}, {grouping}:"
    breakdown_in = "Here is what you received {about} {period}, {grouping}:"
    breakdown_brief = "{grouping}:"
    by_category = "by category"
    by_merchant = "by merchant"
    by_kind = "by kind of payment"
    group = "{name}: {amount} {share}"
    small_group = "({count} small payment)", "({count} small payments)"
    everything_else = "Everything else"
    no_category = "No category"
    maybe_missed = "Payments of {amount} have no category, so some may belong here."
    pending = "The total leaves out {amount} that is still pending."
    excluded = "I left out {amount} for {name} {period}."
    nothing_excluded = 'I found no completed payments matching "{name}" to leave out {period}.'
    own_transfers = "I did not count {amount} that moved between your own accounts {period}."
    one_currency = "That list is of one currency, and leaves out {amount}."
    other_currencies = "There are other currencies too, which I have left out."
    refunds = "You got {amount} back in refunds {about} {period}."
    refunds_brief = "You also got {amount} back in refunds."
    refunds_net_brief = (
        "You also got {amount} back in refunds, which would bring the total to {other_amount}."
    )
    title_out_label = "Spending {grouping}"
    title_in_label = "Money received {grouping}"
    partial_label = "Partial"
    explanation_out = "I added up the completed payments out of this account {about} {period}."
    explanation_in = "I added up the completed payments into this account {about} {period}."
    ask_compare = "How does that compare with the period before?"
    ask_payments = "Show those payments"
    ask_by_category = "Break that down by category"
    ask_by_merchant = "Break that down by merchant"
