use evrecomp_runtime::mm2::compiled::*;
use evrecomp_script::script;

#[script]
async fn local_across_a_wait(s: &mut Script<'_>) -> Outcome {
    let price = 20;
    if s.yes_no("offer").await {
        s.pay_gold(price);
    }
    s.finish()
}

#[script]
async fn wait_without_a_label(s: &mut Script<'_>) -> Outcome {
    s.wait_key().await;
    s.finish()
}

#[script]
async fn label_used_twice(s: &mut Script<'_>) -> Outcome {
    s.wait_key("key").await;
    s.sound(1);
    s.wait_key("key").await;
    s.finish()
}

#[script]
async fn wait_inside_a_call(s: &mut Script<'_>) -> Outcome {
    s.sound(u8::from(s.yes_no("loud").await));
    s.finish()
}

#[script]
async fn wait_inside_a_for(s: &mut Script<'_>) -> Outcome {
    for _ in 0..3 {
        s.wait_key("key").await;
    }
    s.finish()
}

#[script]
async fn helper_that_waits(s: &mut Script<'_>) -> Outcome {
    wait_inside_a_for(s).await;
    s.finish()
}

#[script]
async fn second_parameter(s: &mut Script<'_>, price: u16) -> Outcome {
    s.finish()
}

#[script]
async fn no_result(s: &mut Script<'_>) -> Outcome {
    s.wait_key("key").await;
}

#[script]
async fn missing_label(s: &mut Script<'_>) -> Outcome {
    goto!(nowhere);
}

fn main() {}
