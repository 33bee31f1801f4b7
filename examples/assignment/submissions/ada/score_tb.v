`timescale 1ns / 1ps
module press_tb;
    reg clk = 0, button = 0;
    wire pulse;
    integer pulses = 0;
    press dut (.clk(clk), .button(button), .pulse(pulse));
    always #5 clk = !clk;
    always @(posedge clk) pulses = pulses + pulse;
    initial begin
        repeat (5) #1000 button = !button;
        #11_000_000;
        if (pulses == 1) $display("One press gave one pulse.");
        else $error("One press gave %0d pulses.", pulses);
        $finish;
    end
endmodule
