from schemalint.targets.sdk.draft import Draft


def convert(draft: Draft) -> None:
    """Not modelled yet."""
