"""The least that lets a role call the configured Bedrock models."""

from aws_cdk import Aws
from aws_cdk.aws_iam import PolicyStatement

from infra.regions import geographic_profile
from paysupport.settings import Settings


def model_statements(settings: Settings) -> list[PolicyStatement]:
    here = f"arn:aws:bedrock:{Aws.REGION}:{Aws.ACCOUNT_ID}"
    judge = [settings.judge_model] if settings.judge_model and settings.is_judged else []
    statements = [PolicyStatement(actions=["bedrock:InvokeModel"], resources=[f"{here}:project/default"])]
    for model in dict.fromkeys([settings.model, *judge]):
        statements += _to_invoke(model, here)
    if settings.guardrail_id:
        guardrail = f"{here}:guardrail/{settings.guardrail_id}"
        # A cross-Region guardrail runs through a profile, in whichever Region AWS chooses.
        profiles = f"arn:aws:bedrock:*:{Aws.ACCOUNT_ID}:guardrail-profile/*"
        statements.append(
            PolicyStatement(actions=["bedrock:ApplyGuardrail"], resources=[guardrail, profiles])
        )
    return statements


def _to_invoke(model: str, here: str) -> list[PolicyStatement]:
    geographic, is_arn = geographic_profile(model), model.startswith("arn:")
    if not geographic and not is_arn:
        arn = f"arn:aws:bedrock:{Aws.REGION}::foundation-model/{model}"
        return [PolicyStatement(actions=["bedrock:InvokeModel"], resources=[arn])]
    profile = model if is_arn else f"{here}:inference-profile/{model}"
    return [
        PolicyStatement(actions=["bedrock:InvokeModel", "bedrock:GetInferenceProfile"], resources=[profile]),
        # AWS chooses a profile's Regions, and an application profile's ARN does not name its model.
        PolicyStatement(
            actions=["bedrock:InvokeModel"],
            resources=[f"arn:aws:bedrock:*::foundation-model/{geographic['model'] if geographic else '*'}"],
            conditions={"StringEquals": {"bedrock:InferenceProfileArn": profile}},
        ),
    ]
