"""What a forecast says."""

from paysupport.wording.catalogue import Wording


class ForecastWords(Wording):
    # Whether a sum is covered
    covered = "You should have enough for {amount} on {date}, with about {other_amount} left that day."
    short = "You may not have enough for {amount} on {date}: you would be about {difference} short."
    short_later = (
        "You should have {amount} on {date}, but spending it would leave you about {difference} short "
        "for your regular bills by {end}."
    )
    bill_covered = (
        "You should have enough for {amount} to {merchant} on {date}, "
        "with about {other_amount} left that day."
    )
    bill_short = (
        "You may not have enough for {amount} to {merchant} on {date}: you would be about {difference} short."
    )
    lowest_after = "After that, your regular bills would take your balance down to about {amount} on {date}."
    short_before = "Before then, your balance may fall to about {amount} on {date}."

    # When a payment is next
    next_out = "Your next payment to {merchant} is expected around {date}, for about {amount}."
    next_in = "Your next payment from {merchant} is expected around {date}, for about {amount}."
    late_out = "A payment of about {amount} to {merchant} was due around {date} and has not been taken yet."
    late_in = "A payment of about {amount} from {merchant} was expected around {date} and has not arrived."
    held = "The {amount} payment to {merchant} on {date} is still pending, and that money is already on hold."
    stopped = 'The regular payments matching "{name}" seem to have stopped. The last was {amount} on {date}.'
    irregular = (
        'I see no regular pattern in payments matching "{name}", so I can\'t say when the next will be. '
        "The latest was {amount} on {date}."
    )
    unknown = 'I found no regular payment matching "{name}".'
    extra = 'I found no regular bill like that for "{name}", so I counted it on top of your regular bills.'
    no_payday = "I see no regular pay coming into this account, so I can't tell when payday is."

    # All that is coming
    totals = "Up to {end}, I expect about {amount} in regular bills and {other_amount} in income."
    only_bills = "Up to {end}, I expect about {amount} in regular bills."
    only_income = "Up to {end}, I expect about {amount} in income, and no regular bills."
    nothing = "I expect no regular bills or income up to {end}."
    lowest = "Your balance should be at its lowest on {date}, at about {amount}."
    shortfall = "You may run short on {start}, and your balance could be as low as {amount} on {date}."

    # Why no balance is projected
    borrowed = "This is a credit or loan account, so I don't forecast its balance or what it can cover."
    no_balance = "I don't have a balance for this account, so I can't tell what it will cover."
    old_balance = "The latest balance I have is from {date}, which is too old to tell what it will cover."
    old_records = "My records of this account end on {date}, which is too long ago to look ahead from."

    estimate = "This is an estimate from your past regular payments, and it leaves out everyday spending."
    stale = "The latest balance I have is from {date}, and it may be out of date."
    thin = "I could only go by payments since {date}, so I may have missed regular ones."
    too_far = "I can't look further ahead than {date}."
    relies_on = "It depends on about {amount} from {merchant} arriving on {date} before that day's payments."
    not_counted = "I left out about {amount} from {merchant}, which was expected around {date} and is late."
    cut_short = (
        "{count} later payment is counted but not listed.",
        "{count} later payments are counted but not listed.",
    )
    not_a_day = "I couldn't tell which day you mean. Try a day to come, such as Friday or the 1st."

    # The working
    opening = "I started from a balance of {amount}."
    line_in = "{date}: {merchant}, about {amount} in"
    line_out = "{date}: {merchant}, about {amount} out"
    line_late = "Due since {date}: {merchant}, about {amount} out"
    title_label = "Expected balance"
    list_label = "Coming up"
    asked_label = "Your planned spending"
    now_label = "Now"
    lowest_label = "Lowest"
    lowest_on_label = "Lowest, on {date}"
    leaves_label = "Leaves {amount}"
    late_label = "Not yet taken"
    varies_label = "Amount varies"
    estimate_label = "Estimate"
    explanation = "I found this account's regular income and bills, and carried them forward."


class AskAheadWords(Wording):
    """Buttons, worded as the customer would ask."""

    bills = "What bills are coming up?"
    paycheck = "When is my next paycheck?"
    until_payday = "Will I have enough until payday?"
    subscriptions = "What do I pay regularly?"
    past_payments = "Show my payments with {merchant}"
    next_payment = "When is the next {merchant} payment?"
    balance = "What's my balance?"
    due = "When is my payment due?"
