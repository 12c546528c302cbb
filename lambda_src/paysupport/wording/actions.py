"""Where a proposal stands."""

from paysupport.wording.catalogue import Wording


class ActionWords(Wording):
    cancelled = "Canceled. Nothing was filed or changed."
    expired = "That proposal has expired, and nothing was filed or changed. Ask me again."
    pending = "Nothing has changed yet: that is waiting for you to confirm it."
    already_disputed = "That payment already has an open dispute."
    already_cancelled = "That proposal was canceled, and nothing was filed or changed."
    already_filed = "That dispute is already filed, as case {case}. You can ask me to withdraw it."
    already_confirmed = "You have already confirmed that, as case {case}, so it can't be canceled here."
    filed_elsewhere = (
        "This proposal is dropped, but the payment has an open dispute. You can ask me to withdraw it."
    )
    replaced = "A newer proposal has replaced this one."
    sign_in_again = "To keep your account safe, please sign in again before you confirm this."
