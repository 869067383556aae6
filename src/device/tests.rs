use std::sync::mpsc;
use std::thread;

use wgpu::BufferUsages as Usage;

use super::testing::private;
use super::*;

fn words(gpu: &Gpu, count: u64) -> wgpu::Buffer {
    let usage = Usage::COPY_SRC | Usage::COPY_DST;
    gpu.buffer("words", 4 * count, usage).unwrap()
}

fn store(gpu: &Gpu, buffer: &wgpu::Buffer, index: u64, values: &[u32]) -> Ticket {
    let mut encoder = gpu.encoder("store");
    gpu.upload(
        &mut encoder,
        buffer,
        4 * index,
        bytemuck::cast_slice(values),
    )
    .unwrap();
    gpu.submit([encoder.finish()])
}

#[test]
fn what_is_uploaded_reads_back_in_order() {
    let gpu = for_tests();
    let buffer = words(&gpu, 5);
    store(&gpu, &buffer, 0, &[1, 2, 3]);
    store(&gpu, &buffer, 2, &[7, 8]);
    store(&gpu, &buffer, 0, &[]);
    assert_eq!(gpu.read::<u32>(&buffer, 4, 4).unwrap(), [2, 7, 8, 0]);
    assert_eq!(gpu.read::<u32>(&buffer, 0, 0).unwrap(), [0_u32; 0]);
}

#[test]
fn behind_a_relay_work_waits_for_the_window_and_keeps_its_order() {
    let gpu = private();
    let buffer = words(&gpu, 2);
    let (wake, woken) = mpsc::channel();
    let relay = gpu.relay(move || wake.send(()).unwrap());
    let store_elsewhere = |values: &[u32]| {
        thread::scope(|scope| {
            scope
                .spawn(|| store(&gpu, &buffer, 0, values))
                .join()
                .unwrap()
        })
    };

    let ticket = store_elsewhere(&[1, 2]);
    woken.try_recv().unwrap();
    gpu.poll_with(wgpu::PollType::wait_indefinitely()).unwrap();
    assert!(!gpu.is_done(ticket).unwrap());
    relay.pump();
    gpu.poll_with(wgpu::PollType::wait_indefinitely()).unwrap();
    assert!(gpu.is_done(ticket).unwrap());

    store_elsewhere(&[3, 4]);
    store(&gpu, &buffer, 1, &[5]);
    assert_eq!(gpu.read::<u32>(&buffer, 0, 2).unwrap(), [3, 5]);
}

#[test]
fn dropping_the_relay_frees_a_thread_that_waits_behind_it() {
    let gpu = private();
    let buffer = words(&gpu, 1);
    store(&gpu, &buffer, 0, &[9]);
    let (wake, woken) = mpsc::channel();
    let relay = gpu.relay(move || wake.send(()).unwrap());
    thread::scope(|scope| {
        let reader = scope.spawn(|| gpu.read::<u32>(&buffer, 0, 1));
        woken.recv().unwrap();
        drop(relay);
        assert_eq!(reader.join().unwrap().unwrap(), [9]);
    });
}

#[test]
fn a_request_past_a_limit_is_refused_and_the_device_goes_on() {
    let gpu = for_tests();
    let limits = gpu.device.limits();
    let buffer = gpu.buffer("a hoard", limits.max_buffer_size + 1, Usage::COPY_DST);
    let size = [limits.max_texture_dimension_2d + 1, 1];
    let (format, usage) = (wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::COPY_DST);
    let texture = gpu.texture("a hoard", size, format, usage);
    for error in [buffer.unwrap_err(), texture.unwrap_err()] {
        assert!(
            error.is::<TooLarge>() && error.to_string().contains("a hoard"),
            "{error}"
        );
    }
    assert!(gpu.buffer("of no use", 4, Usage::empty()).is_err());
    gpu.check().unwrap();
}

#[test]
fn an_invalid_command_is_an_error_from_then_on() {
    let gpu = private();
    let ticket = store(&gpu, &words(&gpu, 1), 0, &[1, 2]);
    assert!(matches!(gpu.wait(ticket), Err(Fault::Rejected(_))));
    assert!(matches!(gpu.check(), Err(Fault::Rejected(_))));
}

#[test]
fn a_lost_device_fails_every_wait() {
    let gpu = private();
    let buffer = words(&gpu, 1);
    let before = store(&gpu, &buffer, 0, &[1]);
    gpu.device.destroy();
    let after = gpu.submit([gpu.encoder("after the loss").finish()]);
    assert!(matches!(gpu.wait(after), Err(Fault::Lost(_))));
    assert!(gpu.wait(before).is_err());
    assert!(gpu.read::<u32>(&buffer, 0, 1).is_err());
}

#[test]
fn running_out_of_memory_says_what_to_try() {
    let source = Box::new(std::fmt::Error);
    let fault = Fault::from(wgpu::Error::OutOfMemory { source });
    assert!(fault.to_string().contains("out of memory; try fewer balls"));
}

#[test]
fn an_adapter_is_found_by_part_of_its_name_in_any_case() {
    let name = for_tests().name();
    assert_eq!(
        Gpu::headless(Some(&name[1..].to_uppercase()))
            .unwrap()
            .name(),
        name
    );
    let error = Gpu::headless(Some("abacus")).err().unwrap();
    assert!(
        error.is::<UnknownAdapter>() && error.to_string().contains(&name),
        "{error}"
    );
}

#[test]
fn a_value_is_made_once_for_each_device_unless_that_fails() {
    let gpu = private();
    assert!(gpu.once::<u8>(|| anyhow::bail!("not yet")).is_err());
    assert_eq!(*gpu.once(|| Ok(1_u8)).unwrap(), 1);
    assert_eq!(*gpu.once(|| Ok(2_u16)).unwrap(), 2);
    assert_eq!(*gpu.clone().once(|| Ok(3_u8)).unwrap(), 1);
    assert_eq!(*private().once(|| Ok(4_u8)).unwrap(), 4);
}
